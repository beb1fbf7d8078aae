// A name in a std::unordered_set so small that it is searched without hashing.
#include <fstream>
#include <iterator>
#include <string>
#include <unordered_set>

int main(int argc, char **argv) {
  std::unordered_set<std::string> names;
  for (unsigned long i = 1; i < 8; i++)
    names.insert(std::string(i, 'x') + std::to_string(i * 0x9e3779b9 % 1000003));
  std::ifstream file(argv[1]);
  std::string text{std::istreambuf_iterator<char>(file), {}};
  auto found = names.find(text);
  return found != names.end() && found->find_first_not_of('x') == 5 ? 42 : 0;
}

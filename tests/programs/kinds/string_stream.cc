// A file is read whole into a string stream, then by lines, and each line by fields.
#include <fstream>
#include <sstream>
#include <string>

int main(int argc, char **argv) {
  std::ifstream file(argv[1]);
  std::stringstream whole;
  whole << file.rdbuf();
  bool has_header = false;
  for (std::string line; std::getline(whole, line);) {
    std::istringstream fields(line);
    std::string name;
    double value = 0;
    if (line == "#mesh")
      has_header = true;
    else if (has_header && std::getline(fields, name, ';') && name == "scale" && fields >> value)
      return value == 12.75 ? 42 : 1;
  }
  return 0;
}

# A short front for CMake and Ninja. Everything is built under $(BUILD).
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

# zsh and dash leave the tilde of `make PREFIX=~/.local` as it is.
expand_home = $(patsubst ~/%,$(HOME)/%,$(1))
override BUILD := $(call expand_home,$(BUILD))
override PREFIX := $(call expand_home,$(PREFIX))
override DESTDIR := $(call expand_home,$(DESTDIR))
export DESTDIR LLVM_MAJOR

.PHONY: all packages test test-cluster test-systems demo install uninstall package fuzz bench lint format clean

all: $(BUILD)/build.ninja
	@ninja -C $(BUILD) -j $(JOBS)

$(BUILD)/build.ninja: | packages
	cmake -S . -B $(BUILD) -G Ninja $(LLVM_MAJOR:%=-DLLVM_CONFIG=/usr/bin/llvm-config-%) $(CMAKE_FLAGS)

packages:
	@scripts/install-packages build

test: all
	@scripts/install-packages test
	ctest --test-dir $(BUILD) --output-on-failure -j $(JOBS) $(TESTS:%=-R '%')

test-cluster: all
	@scripts/install-packages test
	@scripts/install-packages cluster
	BYWAY_BIN="$(abspath $(BUILD))/bin" bash tests/cluster.sh

test-systems:
	@scripts/install-packages systems
	@scripts/test-systems $(BUILD)/systems $(SYSTEMS)

demo: all
	@scripts/install-packages demo
	@PATH="$(abspath $(BUILD))/bin:$$PATH" examples/demo $(BUILD)/demo

install: all
	@cmake --install $(BUILD) --prefix "$(PREFIX)"
	@mv -f $(BUILD)/install_manifest.txt $(BUILD)/installed-files

# Removes the files of the last `make install`. CPack and the tests overwrite CMake's own list.
uninstall:
	@sed 's|^|$(DESTDIR)|' $(BUILD)/installed-files | xargs -d '\n' rm -fv --

package: all
	@scripts/install-packages package
	@cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/package
	@echo "To install it: sudo apt-get install $$(realpath $(BUILD)/package/*.deb)"

fuzz: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" scripts/fuzz-readers $(BUILD)/fuzz

bench: all
	@scripts/install-packages bench
	@PATH="$(abspath $(BUILD))/bin:$$PATH" bench/run

lint: all
	@scripts/install-packages lint
	@scripts/lint $(BUILD)

format:
	@scripts/lint --format

clean:
	rm -rf $(BUILD)

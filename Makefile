# A short front for CMake and Ninja. Everything is built under $(BUILD).
BUILD ?= build

.PHONY: all packages test demo bench lint format clean

all: $(BUILD)/build.ninja
	@ninja -C $(BUILD)

$(BUILD)/build.ninja: | packages
	cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

packages:
	@scripts/install-packages build

test: all
	@scripts/install-packages test
	ctest --test-dir $(BUILD) --output-on-failure -j "$$(nproc)"

demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" examples/demo $(BUILD)/demo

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

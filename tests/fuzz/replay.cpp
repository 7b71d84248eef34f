// Stands in for libFuzzer in an ordinary build: gives a fuzzer each file of the folders named, once.

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* /*bytes*/, std::size_t size, std::size_t /*room*/) {
  return size;
}

int main(int argc, char** argv) {
  for (const char* folder : std::span{argv + 1, argv + argc}) {
    for (const auto& entry : std::filesystem::directory_iterator{folder}) {
      if (!entry.is_regular_file()) continue;
      std::ifstream file{entry.path(), std::ios::binary};
      const std::vector<std::uint8_t> bytes{std::istreambuf_iterator<char>{file}, {}};
      LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
  }
}

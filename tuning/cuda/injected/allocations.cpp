#include "tuning/cuda/injected/allocations.hpp"

namespace cacheprobe::injected {
namespace {

using capture::Span;

enum class Memory { unknown, readable, managed, host, foreign };

// A kernel of ours that faulted would end the user's program, so the driver is asked about all that one will read.
Memory memory_at(std::uint64_t address, CUdevice device) {
  unsigned type = 0;
  unsigned managed = 0;
  int ordinal = -1;
  CUdeviceptr usable = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  std::array<void*, attributes.size()> values{&type, &managed, &ordinal, &usable};
  if (DRIVER(cuPointerGetAttributes)(attributes.size(), attributes.data(), values.data(), address) != CUDA_SUCCESS)
    return Memory::unknown;
  if (managed != 0) return Memory::managed;
  if (type == CU_MEMORYTYPE_HOST) return Memory::host;
  if (type != CU_MEMORYTYPE_DEVICE) return Memory::unknown;
  return ordinal == device && usable == address ? Memory::readable : Memory::foreign;
}

std::string obstacle_in(Memory memory) {
  if (memory == Memory::managed) return "it uses managed memory: give it memory from cudaMalloc to tune it";
  if (memory == Memory::host) return "it uses host memory: give it memory from cudaMalloc to tune it";
  return memory == Memory::foreign ? "it uses another GPU's memory: run it on one GPU to tune it" : "";
}

void add_pieces(capture::Launch& launch, const capture::Region& region) {
  launch.regions.push_back(region);
  for (std::uint64_t start = region.span.start; start < region.span.end; start += capture::piece_size) {
    launch.pieces.push_back({{start, std::min(start + capture::piece_size, region.span.end)}});
  }
}

// Such as memory that another process shares, or a variable of another module.
void add_unlisted(capture::Launch& launch, std::uint64_t address) {
  CUdeviceptr start = 0;
  std::size_t size = 0;
  if (DRIVER(cuMemGetAddressRange)(&start, &size, address) != CUDA_SUCCESS || address >= start + size) return;
  const Span span{start, start + size};
  if (std::ranges::none_of(launch.regions, [&](const capture::Region& region) { return region.span.overlaps(span); }))
    add_pieces(launch, {span});
}

}  // namespace

void Allocations::remove(Span span) {
  known_.erase(known_.lower_bound(span.start), known_.lower_bound(span.end));
  ++removals_;
}

void Allocations::remove_all_of(CUcontext context) {
  std::erase_if(known_, [&](const auto& entry) { return entry.second.context == context && !entry.second.mapped; });
  ++removals_;
}

std::vector<Span> Allocations::buffers(CUdevice device) const {
  const CUmemLocation location{CU_MEM_LOCATION_TYPE_DEVICE, device};
  std::vector<Span> spans;
  bool last_mapped = false;
  for (const auto& [start, allocation] : known_) {
    unsigned long long access = 0;
    if (allocation.mapped && (DRIVER(cuMemGetAccess)(&access, &location, start) != CUDA_SUCCESS || access == 0))
      continue;
    if (allocation.mapped && last_mapped && spans.back().end == start) {
      spans.back().end = allocation.span.end;
    } else {
      spans.push_back(allocation.span);
    }
    last_mapped = allocation.mapped;
  }
  return spans;
}

void Allocations::find_reachable(capture::Launch& launch, const std::vector<capture::Region>& variables,
                                 helpers::Helpers& helpers) const {
  CUdevice device = 0;
  CHECKED(cuCtxGetDevice, &device);
  const std::vector<Span> spans = buffers(device);
  std::vector<bool> reached(spans.size());
  const auto reach = [&](std::size_t i) {
    if (!reached[i] && memory_at(spans[i].start, device) == Memory::readable) add_pieces(launch, {spans[i]});
    reached[i] = true;
  };
  for (const capture::Region& variable : variables) {
    if (memory_at(variable.span.start, device) != Memory::managed) add_pieces(launch, variable);
  }
  for (const capture::Argument& argument : launch.words_in_arguments()) {
    const std::uint64_t word = argument.word;
    const auto next = std::ranges::upper_bound(spans, word, {}, &Span::end);
    const Memory memory = memory_at(word, device);
    if (const std::string obstacle = obstacle_in(memory); !obstacle.empty()) {
      // A struct often holds the host's copy of a buffer too, which the kernel does not use.
      if (!argument.in_struct) throw std::runtime_error{obstacle};
      launch.doubt = obstacle;
    }
    if (next != spans.end() && next->holds(word)) {
      reach(static_cast<std::size_t>(next - spans.begin()));
    } else if (memory == Memory::readable) {
      add_unlisted(launch, word);
    }
  }

  helpers.look_for_pointers(spans);
  for (std::size_t hashed = 0; hashed < launch.pieces.size();) {
    std::vector<Span> fresh;
    for (std::size_t i = hashed; i < launch.pieces.size(); ++i) fresh.push_back(launch.pieces[i].span);
    for (const std::uint64_t hash : helpers.hash(fresh)) launch.pieces[hashed++].hash_before = hash;
    const std::vector<std::uint8_t> marks = helpers.pointed_to();
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (marks[i] != 0) reach(i);
    }
  }
  helpers.look_for_pointers({});
  std::ranges::sort(launch.regions, {}, [](const capture::Region& region) { return region.span.start; });
  std::ranges::sort(launch.pieces, {}, [](const capture::Piece& piece) { return piece.span.start; });
}

}  // namespace cacheprobe::injected

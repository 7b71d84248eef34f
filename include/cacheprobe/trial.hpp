#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "cacheprobe/access.hpp"
#include "cacheprobe/ring.hpp"

namespace cacheprobe {

// Dependent loads round a ring. The warps walk at once, evenly spaced; lane n of each is n nodes ahead of lane 0.
struct Walk {
  Path path = Path::l1;
  Ring ring{};
  std::uint32_t loads = 0;  // by each lane
  std::uint32_t start = 0;  // the first warp's position
  std::uint32_t warps = 1;
  std::uint32_t first_warp = 0;  // which of the block's warps is the first to walk
  std::uint32_t lanes = 1;
  bool time_each_load = false;     // one warp on Path::l2 only
  std::uint32_t warmup_loads = 0;  // untimed, and followed by the timed ones with nothing in between
  bool warms_only = false;         // its timing is not used, so the GPU may keep several of a warp's loads in flight

  [[nodiscard]] constexpr std::uint64_t start_of(std::uint32_t warp) const {
    return start + std::uint64_t{warp} * ring.nodes() / warps;
  }
};

enum class Readers : std::uint8_t {
  this_sm,    // the trial's SM alone, within its launch
  whole_gpu,  // the SMs divide the bytes among them, the same way in every pass
  every_sm,   // each SM goes through all the bytes
  many_sms,   // each byte is read by enough SMs to reach every partition of the L2
};

// Coalesced, independent accesses to every byte of a range, in rising order.
struct Stream {
  Hint hint = Hint::plain;
  Readers readers = Readers::whole_gpu;
  Bytes offset{};  // this and the size are multiples of 16
  Bytes size{};
  std::uint32_t passes = 1;
  std::uint32_t touches = 1;  // how often a pass reads each line before it moves on
};

// The trial's SM stores `width` bytes at every node of a global ring, keeping its links.
struct Rewrite {
  Ring ring{};
  Bytes width{};
};

// The host copies a ring to the GPU again, which ends the launch.
struct Upload {
  Path path = Path::l1;
  Ring ring{};
};

// Ends the launch. The next starts with nothing in the SM's L1 and constant caches.
struct Relaunch {};

using Step = std::variant<Walk, Stream, Rewrite, Upload, Relaunch>;

// Steps in order, on memory of their own. Every ring is linked before the first step, which leaves L2 in an unknown
// state, with nothing persisting. Steps on the SM share a launch; a stream on other SMs ends it.
struct Trial {
  std::vector<Step> steps{};
  std::optional<int> sm{};           // one of Device::sm_ids; any if none
  std::optional<Bytes> carveout{};   // one of Device::carveouts; the smallest if none
  std::optional<Bytes> set_aside{};  // requested for this trial; the default if none
  std::optional<Window> window{};    // in force for every step
  bool side_by_side = false;         // may run while other such trials run on other SMs
};

// What one step took.
struct StepTiming {
  Cycles per_load{};                // a walk: the mean over its warps
  std::vector<Cycles> each_load{};  // a walk with time_each_load; the timer's own cost is included
  Nanoseconds elapsed{};            // a stream on more than one SM
};

struct TrialResult {
  std::vector<StepTiming> steps{};
  bool interrupted = false;        // the GPU did other work in the middle, so the timings are void
  bool briefly_preempted = false;  // as by a display's frame; or else a few loads were very slow
};

// A walk, over and over, round a shuffled ring in a constant bank that no other such walk uses.
struct BankWalk {
  int sm = 0;
  Ring ring{};
};

}  // namespace cacheprobe

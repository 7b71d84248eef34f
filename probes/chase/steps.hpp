#pragma once

// The steps that most trials are made of.

#include "probes/sweep/prober.hpp"

namespace cacheprobe::probes {

// No GPU has a narrower line, so a sweep at this stride touches every line before their width is known.
constexpr Bytes narrowest_line{32};

inline Walk laps(Path path, const Ring& ring, std::uint32_t count) { return {path, ring, count * ring.nodes()}; }

// One thread warms the ring and then times it, in one launch, since the SM's caches are cold in each.
Trial warm_chase(Path path, const Ring& ring);

// The same by the first `lanes` lanes of a warp, whose addresses are `stride` apart.
Trial warp_chase(Path path, Bytes stride, std::uint32_t lanes);

// One thread times the start of a ring in global memory that is in L2, but that the SM has not cached.
Trial first_pass(Path path, const Ring& ring);

// Walks through L2, by warps spaced round the ring, or by one thread if the run is serial. Laps only warm the L2.
Walk l2_laps(const Prober& prober, const Ring& ring, std::uint32_t count);
Walk l2_sample(const Prober& prober, const Ring& ring, std::uint32_t loads);

// A shuffled ring of about `nodes` nodes over `span`. Some strides crowd a few sets, so each call draws its own.
Ring sparse_ring(Prober& prober, Bytes span, std::uint64_t nodes);

// Looks at what L2 holds of a ring, with too few loads to change it much.
Walk l2_peek(const Prober& prober, const Ring& ring);

// A stream of eight times the L2, in memory beyond `after`.
Stream flush_l2(Prober& prober, Bytes after, Hint hint = Hint::plain);

// A shorter one, for the start of a trial that fills the L2 anew. It takes out what linking the rings has left there.
Stream clear_l2(Prober& prober, Bytes after);

// A short walk on another ring, so that a cold walk after it does not also time the fetch of its own instructions.
Walk warm_instructions(Path path, Bytes after);

// Reads all of a ring's bytes.
Stream read_all(const Ring& ring, Hint hint, std::uint32_t passes = 1, Readers readers = Readers::whole_gpu);

// Up to `count` SMs, evenly spread.
std::vector<double> spread_of_sms(const Device& device, std::size_t count);

}  // namespace cacheprobe::probes

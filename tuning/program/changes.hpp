#pragma once

// What can be changed about a captured launch.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tuning/program/study.hpp"
#include "tuning/ptx/block_order.hpp"
#include "tuning/ptx/hints.hpp"
#include "tuning/ptx/tables.hpp"

namespace cacheprobe::tune {

inline constexpr std::string_view restrict_qualifier = "__restrict__";

struct Hinting {
  ptx::Hint hint{};
  std::string_view spelling{};  // an intrinsic, that qualifier or Triton's argument; empty if there is none
  bool stores = false;
  bool read_only = false;
  std::vector<std::size_t> sites{};
  int least_arch = 0;
};

struct Carveout {
  int percent = 0;
};

struct Change {
  std::string name{};
  int effort = 0;
  std::optional<std::size_t> buffer{};
  std::variant<Hinting, ptx::Table, ptx::BlockOrder, Carveout, capture::Window> what{};
  std::string obstacle{};  // why it is not legal here, or cannot win
};

// Changes of which at most one can be made.
struct Alternatives {
  std::string name{};
  std::vector<Change> changes{};
};

std::vector<Alternatives> alternatives_for(const Study& study);

// The hint for the loads of a buffer that makes them pass L1 by; none if there is no such load.
std::optional<Hinting> bypassing_l1(const Study& study, const Buffer& buffer);

// The highest percentage that gives this carve-out.
int percent_for(std::uint64_t carveout, const replay::Card& card);

std::uint64_t shared_bytes_of(const ptx::Table& table);

// Gives each table in shared memory its place after the kernel's own, and returns the launch's dynamic shared memory.
std::uint64_t place_tables(std::vector<Change>& changes, const Study& study);
// Of these together, or empty.
std::string obstacle_to(std::vector<Change> changes, const Study& study);

// The baseline with these changes. If they change the code, `draft` gets that, and the caller sets Variant::ptx.
replay::Variant apply(std::vector<Change> changes, const Study& study, std::optional<ptx::Draft>& draft);

}  // namespace cacheprobe::tune

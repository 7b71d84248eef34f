#pragma once

#include <string>

#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe {

// Would be markup, a formula, a path or a command, if anything let it.
inline const std::string hostile_text =
    "=1+1 ../../x <script>alert(1)</script> `touch pwned` \"q\" 'a' |*_[b](c) */\n\x1b[2J\\";

// A small made-up run that sets every field. Its L1 latency steps from 30 to 200 cycles at `l1_size`.
Run example_run(const std::string& gpu = "Example GPU", Bytes l1_size = 96_KiB);

// Made-up figures of every status, for a GPU with a partitioned L2.
Table example_table();

}  // namespace cacheprobe

#pragma once

namespace cacheprobe::cli {

// From now on Ctrl-C, a hang-up or a scheduler's SIGTERM only asks the program to stop.
void catch_interrupts();

bool interrupted();

}  // namespace cacheprobe::cli

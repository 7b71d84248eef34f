#pragma once

namespace cacheprobe::cli {

// From now on Ctrl-C, a hang-up or a scheduler's SIGTERM only asks the program to stop. If it was started with
// either of the last two ignored, as by nohup, that stays so.
void catch_interrupts();

bool interrupted();

}  // namespace cacheprobe::cli

// Puts the injected library, the replay program and their kernels into the program. mk/tune.mk names their folder.

#include "tuning/capture/tools.hpp"

#ifdef CACHEPROBE_TOOLS

#define CARRY(name, file)                                                                        \
  asm(".pushsection .rodata\n" #name "_start: .incbin \"" CACHEPROBE_TOOLS "/" file "\"\n" #name \
      "_end:\n.popsection");                                                                     \
  extern "C" __attribute__((visibility("hidden"))) const char name##_start[], name##_end[]

CARRY(cacheprobe_injected, "injected.so");
CARRY(cacheprobe_replay, "replay");
CARRY(cacheprobe_helpers, "helpers.ptx");

cacheprobe::capture::Tools cacheprobe::capture::carried_tools() {
  return {{cacheprobe_injected_start, cacheprobe_injected_end},
          {cacheprobe_replay_start, cacheprobe_replay_end},
          {cacheprobe_helpers_start, cacheprobe_helpers_end}};
}

#else

cacheprobe::capture::Tools cacheprobe::capture::carried_tools() { return {}; }

#endif

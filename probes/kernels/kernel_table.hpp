#pragma once

// How a Gpu finds its implementation of an experiment's kernel. `Context` is what implementations are constructed from.

#include <concepts>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeindex>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe {

template <typename Context>
struct KernelFactory {
  std::type_index interface;
  std::unique_ptr<ExperimentKernel> (*make)(Context&);

  template <std::derived_from<ExperimentKernel> Interface, std::derived_from<Interface> Implementation>
  static KernelFactory of() {
    return {typeid(Interface), [](Context& context) -> std::unique_ptr<ExperimentKernel> {
              return std::unique_ptr<Interface>{std::make_unique<Implementation>(context)};
            }};
  }
};

// Constructs each implementation on first use, so that an experiment that does not run costs no memory and no time.
template <typename Context>
class KernelTable {
 public:
  // Throws std::logic_error for a second implementation of one interface.
  void add(const KernelFactory<Context>& factory) {
    if (entry_for(factory.interface) != nullptr) {
      throw std::logic_error{std::string{"two kernels implement "} + factory.interface.name()};
    }
    entries_.push_back({factory, nullptr});
  }

  // Null if nothing implements the interface. If the constructor throws, the next call tries again.
  ExperimentKernel* find(std::type_index interface, Context& context) {
    Entry* const entry = entry_for(interface);
    if (entry == nullptr) return nullptr;
    if (!entry->kernel) entry->kernel = entry->factory.make(context);
    return entry->kernel.get();
  }

 private:
  struct Entry {
    KernelFactory<Context> factory;
    std::unique_ptr<ExperimentKernel> kernel;
  };

  Entry* entry_for(std::type_index interface) {
    for (Entry& entry : entries_) {
      if (entry.factory.interface == interface) return &entry;
    }
    return nullptr;
  }

  std::vector<Entry> entries_;
};

}  // namespace cacheprobe

#include "tuning/program/edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "wording/phrases.hpp"

namespace cacheprobe::tune {
namespace {

using capture::Language;

// Above this, shared memory must be dynamic, and asked for.
constexpr std::uint64_t most_static_shared = 48U << 10U;
constexpr std::size_t most_lines_named = 4;

// "weights (parameter 2, at blur.cu:12)".
std::string buffer_text(const Buffer& buffer, const Use& use) {
  std::vector<std::string> lines = use.lines;
  if (lines.size() > most_lines_named) {
    lines.resize(most_lines_named);
    lines.back() = "elsewhere";
  }
  const Name& name = buffer.name;
  std::vector<std::string> details{name.place, lines.empty() ? "" : "at " + list_text(lines),
                                   name.is_placeholder ? "written " + name.identifier + " here" : ""};
  std::erase(details, "");
  return details.empty() ? name.label : fmt::format("{} ({})", name.label, fmt::join(details, ", "));
}

std::string traffic_text(const Buffer& buffer) {
  if (!buffer.touched) return "";
  const std::string size = size_text(Bytes{buffer.loads.any() ? buffer.touched->bytes_read : buffer.touched->bytes});
  const std::string sectors = number_text(buffer.sectors_per_request().value_or(0), 1);
  if (!buffer.loads.any())
    return fmt::format("The kernel writes {} of {}, and never reads it.", size, buffer.name.label);
  const double reads = buffer.reads_per_byte().value_or(0);
  return fmt::format("The kernel reads {} of {}, {}, with {} {} for each warp's request.", size, buffer.name.label,
                     reads < 1.05 ? "once" : times_text(reads) + " over", sectors,
                     sectors == "1" ? "sector" : "sectors");
}

std::string inline_load(const Hinting& hinting, const ptx::Access& busiest, const std::string& name) {
  ptx::Access words = busiest;
  words.type = busiest.width == 1 ? "u8" : busiest.width == 2 ? "u16" : busiest.width == 8 ? "b64" : "b32";
  const bool is_vector = busiest.width == 16;
  const std::string text = fmt::format("{} {};", ptx::hinted_opcode(words, hinting.hint, hinting.read_only),
                                       is_vector ? "{%0, %1, %2, %3}, [%4]" : "%0, [%1]");
  return fmt::format(
      "template <class T> __device__ T load_{}(const T* address) {{\n"
      "  static_assert(sizeof(T) == {});\n"
      "  {} v;\n"
      "  asm(\"{}\"\n      : {} : \"l\"(address));\n"
      "  return reinterpret_cast<T&>(v);\n}}\n",
      name, busiest.width,
      is_vector            ? "uint4"
      : busiest.width == 8 ? "unsigned long long"
                           : "unsigned",
      text,
      is_vector            ? R"("=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w))"
      : busiest.width == 8 ? R"("=l"(v))"
                           : R"("=r"(v))");
}

class Writer {
 public:
  Writer(const Study& study, std::uint64_t dynamic_shared) : study_(&study), dynamic_shared_(dynamic_shared) {}

  void write(const Hinting& hinting, const Buffer* buffer, Edit& edit) const {
    const Use& use = hinting.stores ? buffer->stores : buffer->loads;
    const std::string& name = buffer->name.identifier;
    const std::string which = buffer_text(*buffer, use);
    edit.assumes = "This changes no result, and gains only while the kernel's data is about as large as now.";
    if (study_->language == Language::triton) {
      const char* const call = hinting.stores ? "tl.store" : "tl.load";
      edit.where = fmt::format("In each {} of {}, add:", call, which);
      edit.code = fmt::format("{}({} + ..., {})\n", call, name, hinting.spelling);
      edit.language = "python";
    } else if (hinting.stores) {
      edit.where = fmt::format("Write {} like this:", which);
      edit.code = fmt::format("{}(&{}[i], value);\n", hinting.spelling, name);
    } else if (!hinting.hint.policy.empty()) {
      edit.where =
          fmt::format("Give {} an access property, and read {}_hinted in its place, with no __ldg:", which, name);
      edit.code = fmt::format(
          "#include <cuda/annotated_ptr>\n// In the kernel:\n"
          "const auto {0}_hinted = cuda::associate_access_property(+{0}, cuda::access_property::{1}{{}});\n",
          name, hinting.hint.policy == "evict_first" ? "streaming" : "persisting");
    } else if (hinting.spelling == restrict_qualifier) {
      edit.where = fmt::format("Declare {} like this, with its own type for T:", which);
      edit.code = fmt::format("const T* __restrict__ {}\n", name);
    } else if (!hinting.spelling.empty()) {
      edit.where = fmt::format("Read {} like this:", which);
      edit.code = fmt::format("{}(&{}[i])\n", hinting.spelling, name);
    } else {
      edit.where = fmt::format("Read {0} as load_{1}(&{1}[i]), with:", which, name);
      edit.code = inline_load(hinting, study_->code->accesses.sites[use.busiest], name);
    }
    if (study_->code->kernel.arch() < hinting.least_arch)
      edit.where = fmt::format("Build with -arch=sm_{}, since this needs sm_{} or later. {}", study_->card.arch,
                               hinting.least_arch, edit.where);
    if (!hinting.stores && (hinting.read_only || hinting.spelling.empty())) {
      edit.assumes = "This assumes that nothing writes " + buffer->name.label + " while the kernel runs.";
    }
  }

  void write(const ptx::Table& table, const Buffer* buffer, Edit& edit) const {
    const std::string& name = buffer->name.identifier;
    const std::string which = buffer_text(*buffer, buffer->loads);
    const std::string size =
        fmt::format("the kernel reads only the first {} bytes of {}", table.size, buffer->name.label);
    if (table.home == ptx::Home::constant) {
      edit.where = fmt::format("Put {} in constant memory, and read {}_constant in its place:", which, name);
      edit.code = constant_code(table, *buffer);
      edit.assumes =
          "This assumes that " + size + ", which do not change between launches: each change needs the copy again.";
      return;
    }
    const bool replicated = table.home == ptx::Home::shared_replicated;
    edit.where = fmt::format(
        "Copy {0} to shared memory{1}, before any thread can return. Then read {2}_shared[i]{3} for {2}[i]:", which,
        replicated ? " once for each bank" : "", name, replicated ? "[0]" : "");
    edit.code = shared_code(table, name);
    edit.assumes = "This assumes that " + size + ", and never writes them.";
  }

  void write(const ptx::BlockOrder& order, const Buffer* /*buffer*/, Edit& edit) const {
    const bool triton = study_->language == Language::triton;
    edit.where = triton ? "Start the kernel with this, and use pid_N wherever it has tl.program_id(N):"
                        : "Start the kernel with this, and use block wherever it and its functions have blockIdx:";
    edit.code = block_order_code(order, triton);
    if (triton) edit.language = "python";
    const auto refetched = [](const Buffer& b) {
      return b.touched ? std::min(b.requests_per_sector() - 1, 1.0) * static_cast<double>(b.touched->bytes) : 0;
    };
    if (!study_->buffers.empty()) {
      edit.why = paragraph({traffic_text(*std::ranges::max_element(study_->buffers, {}, refetched)),
                            "In the new order, blocks that share data run at about the same time."});
    }
    edit.assumes =
        "This assumes that no block waits for another. It leaves any other grid as it is, so tune that one too.";
  }

  void write(const Carveout& carveout, const Buffer* /*buffer*/, Edit& edit) const {
    edit.where = study_->code ? "Before the launch:"
                              : "Before the launch, which for a library's kernel is in the library's source:";
    edit.code = attribute_code(true, static_cast<std::uint64_t>(carveout.percent));
    if (study_->language != Language::cuda) edit.language = "python";
    edit.why = "It moves the line between L1 and shared memory, and so changes how many blocks share an SM.";
    edit.assumes = "This changes no result. The best percentage differs between cards.";
  }

  void write(const capture::Window& window, const Buffer* buffer, Edit& edit) const {
    edit.where = fmt::format("Keep {} in L2, before the launch:", buffer_text(*buffer, buffer->loads));
    const auto [finding, address] = on_host(*buffer);
    const std::string pointer = study_->language == Language::cuda
                                    ? address
                                    : address + (study_->language == Language::cupy ? ".ptr" : ".data_ptr()");
    const auto code = [&](fmt::string_view pattern) {
      return fmt::format(fmt::runtime(pattern), window.set_aside, pointer, window.span.size(), window.hit_ratio);
    };
    edit.code = finding + code(
                              "cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, {});\n"
                              "cudaStreamAttrValue value{{}};\n"
                              "value.accessPolicyWindow = {{(void*){}, {}, {:.2f}f, cudaAccessPropertyPersisting, "
                              "cudaAccessPropertyStreaming}};\n"
                              "cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);\n");
    if (study_->language != Language::cuda) {
      edit.language = "python";
      edit.code = code(
          "from cuda.bindings import runtime as rt\n"
          "rt.cudaDeviceSetLimit(rt.cudaLimit.cudaLimitPersistingL2CacheSize, {})\n"
          "value = rt.cudaStreamAttrValue()\n"
          "window = value.accessPolicyWindow\n"
          "window.base_ptr, window.num_bytes, window.hitRatio = {}, {}, {:.2f}\n"
          "window.hitProp = rt.cudaAccessProperty.cudaAccessPropertyPersisting\n"
          "window.missProp = rt.cudaAccessProperty.cudaAccessPropertyStreaming\n"
          "rt.cudaStreamSetAttribute(stream, rt.cudaStreamAttrID.cudaLaunchAttributeAccessPolicyWindow, value)\n");
    }
    edit.assumes =
        "This assumes that your other kernels can spare that much L2: call cudaCtxResetPersistingL2Cache() before them "
        "if not.";
  }

 private:
  [[nodiscard]] std::string attribute_code(bool carveout, std::uint64_t value) const {
    const std::string kernel = qualified_name(study_->launch.symbol);
    if (study_->language == Language::cupy) {
      return fmt::format("{}.{} = {}\n", kernel,
                         carveout ? "preferred_shared_memory_carveout" : "max_dynamic_shared_size_bytes", value);
    }
    if (study_->language == Language::triton) {
      return fmt::format(
          "from cuda.bindings import driver as cu\n"
          "compiled = {}[grid](...)  # once\n"
          "attribute = cu.CUfunction_attribute.CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT\n"
          "cu.cuFuncSetAttribute(compiled.function, attribute, {})\n",
          kernel, value);
    }
    return fmt::format("cudaFuncSetAttribute({}, cudaFuncAttribute{}, {});\n", kernel,
                       carveout ? "PreferredSharedMemoryCarveout" : "MaxDynamicSharedMemorySize", value);
  }

  // A __device__ variable's name is no address on the host. The first is a line that finds it, and the second its name.
  [[nodiscard]] std::pair<std::string, std::string> on_host(const Buffer& buffer) const {
    const std::string& name = buffer.name.identifier;
    const bool is_cupy = study_->language == Language::cupy;
    if (!buffer.name.is_variable) return {"", is_cupy ? name + ".data" : name};
    if (is_cupy) return {"", fmt::format("module.get_global(\"{}\")", name)};
    return {fmt::format("void* {0}_address;\ncudaGetSymbolAddress(&{0}_address, {1});\n", name, buffer.name.label),
            name + "_address"};
  }

  [[nodiscard]] std::string constant_code(const ptx::Table& table, const Buffer& buffer) const {
    const std::string& name = buffer.name.identifier;
    const auto [finding, source] = on_host(buffer);
    const std::string copy =
        study_->language == Language::cupy
            ? fmt::format(
                  "// In Python, with a RawModule, before the launch:\n"
                  "//   module.get_global(\"{}_copy\").copy_from_device({}, {})\n",
                  name, source, table.size)
            : fmt::format(
                  "// Before the launch:\n{}cudaMemcpyToSymbol({}_copy, {}, {}, 0, cudaMemcpyDeviceToDevice);\n",
                  finding, name, source, table.size);
    return fmt::format(
        "__constant__ uint4 {0}_copy[{1}];\n// In the kernel:\n"
        "const auto {0}_constant = reinterpret_cast<decltype(+{0})>({0}_copy);\n{2}",
        name, (table.size + 15) / 16, copy);
  }

  [[nodiscard]] std::string shared_code(const ptx::Table& table, const std::string& name) const {
    const bool replicated = table.home == ptx::Home::shared_replicated;
    const std::uint32_t width = replicated ? 4 : table.copy_width;
    const char* const type = width == 16 ? "uint4" : width == 4 ? "unsigned" : "char";
    const std::uint64_t count = table.size / width * (replicated ? ptx::replicas : 1);
    const bool is_flat = study_->launch.block[0] == study_->launch.threads();
    const std::string thread =
        is_flat ? "threadIdx.x" : "(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))";
    const bool is_static = study_->card.static_shared + dynamic_shared_ <= most_static_shared;
    std::string code = is_static ? fmt::format("__shared__ __align__(16) {} {}_copy[{}];\n", type, name, count)
                                 : fmt::format(
                                       "extern __shared__ uint4 {1}_room[];\n"
                                       "auto* {1}_copy = reinterpret_cast<{0}*>({1}_room + {2});\n",
                                       type, name, table.shared_offset / 16);
    code += fmt::format(
        "for (unsigned i = {}; i < {}; i += {})\n  {}_copy[i] = reinterpret_cast<const "
        "{}*>({})[i{}];\n__syncthreads();\n",
        thread, count, is_flat ? "blockDim.x" : "blockDim.x * blockDim.y * blockDim.z", name, type, name,
        replicated ? " / 32" : "");
    code += replicated
                ? fmt::format(
                      "static_assert(sizeof({0}[0]) == 4, \"needs a flat array of 4-byte elements\");\n"
                      "const auto {0}_shared = reinterpret_cast<decltype(+{0}[0])(*)[32]>({0}_copy + {1} % 32);\n",
                      name, thread)
                : fmt::format("const auto {0}_shared = reinterpret_cast<decltype(+{0})>({0}_copy);\n", name);
    if (is_static) return code;
    return code + fmt::format("// Launch it with {} bytes of dynamic shared memory, after:\n{}{}", dynamic_shared_,
                              study_->language == Language::cupy ? "//   " : "",
                              attribute_code(false, dynamic_shared_));
  }

  const Study* study_;
  std::uint64_t dynamic_shared_;
};

}  // namespace

std::vector<Edit> edits_for(std::vector<Change> changes, const Study& study) {
  const Writer writer{study, place_tables(changes, study)};
  std::vector<Edit> edits;
  for (const Change& change : changes) {
    const Buffer* const buffer = change.buffer ? &study.buffers[*change.buffer] : nullptr;
    Edit& edit = edits.emplace_back(Edit{.change = change.name});
    if (buffer != nullptr) edit = {.buffer = buffer->name.label, .change = change.name, .why = traffic_text(*buffer)};
    if (std::holds_alternative<ptx::BlockOrder>(change.what)) edit.change = "block order: " + change.name;
    if (std::holds_alternative<Carveout>(change.what)) edit.change = "carve-out: " + change.name;
    if (const auto* const hinting = std::get_if<Hinting>(&change.what); hinting != nullptr && hinting->stores)
      edit.change += " stores";
    std::visit([&](const auto& what) { writer.write(what, buffer, edit); }, change.what);
  }
  return edits;
}

}  // namespace cacheprobe::tune

#include "tuning/program/buffers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "wording/text.hpp"

namespace cacheprobe::tune {
namespace {

using capture::Span;

// A site that starts further than this from a pointer may be in another tensor of the same allocation.
constexpr std::uint64_t near_a_pointer = 256;

// For a site whose origin the code does not show: a buffer that it overlaps, or one of its own.
Buffer& owner_by_address(Span span, std::vector<Buffer>& buffers, const Code& code, const capture::Launch& launch,
                         const std::vector<std::string>& parameter_names) {
  const bool is_in_one = is_within_one_region(span, launch);
  const auto found = std::ranges::find_if(buffers, [&](const Buffer& buffer) {
    return buffer.span.overlaps(span) && is_in_one == is_within_one_region(buffer.span, launch);
  });
  if (found != buffers.end()) return *found;
  const auto pointer = std::ranges::find_if(
      code.pointers, [&](const Pointer& each) { return span.start - each.address < near_a_pointer; });
  return buffers.emplace_back(
      Buffer{.name = is_in_one && pointer != code.pointers.end() ? name_of(*pointer, parameter_names) : Name{}});
}

void add_site(Use& use, std::size_t index, const Code& code, const replay::Trace& trace) {
  const replay::Site& site = trace.sites[index];
  if (use.sites.empty() || site.requests > trace.sites[use.busiest].requests) use.busiest = index;
  use.sites.push_back(index);
  use.total.requests += site.requests;
  use.total.sectors += site.sectors;
  use.total.addresses += site.addresses;
  use.total.bytes += site.bytes;
  use.total.elsewhere |= site.elsewhere;
  const auto [file, line] = code.accesses.sites[index].instruction->source;
  const std::string text = fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
  if (!file.empty() && site.requests > 0 && std::ranges::count(use.lines, text) == 0) use.lines.push_back(text);
}

Name name_of_unnamed(const Buffer& buffer, const capture::Launch& launch) {
  const std::vector<std::string>& lines = buffer.loads.any() ? buffer.loads.lines : buffer.stores.lines;
  const std::string what =
      is_within_one_region(buffer.span, launch) ? "the " + size_text(Bytes{buffer.span.size()}) : "several allocations";
  return {lines.empty() ? what : what + " at " + lines.front(), "found through a pointer in memory", "buffer", false,
          true};
}

// By address, and also by origin for the sites that this launch did not reach.
void note_exclusive_uses(Buffer& buffer, const Code& code, const replay::Trace& trace) {
  buffer.read_only = code.accesses.unseen_write.empty();
  buffer.write_only = code.sees_all();
  for (std::size_t i = 0; i < trace.sites.size(); ++i) {
    const ptx::Access& access = code.accesses.sites[i];
    const auto origin = code.origin_of(access);
    const bool may_meet = trace.sites[i].requests > 0 ? trace.sites[i].span.overlaps(buffer.span)
                                                      : origin && (origin == buffer.pointer ||
                                                                   buffer.span.holds(code.pointers[*origin].address));
    buffer.read_only &= !(may_meet && access.writes);
    buffer.write_only &= !(may_meet && access.reads);
  }
}

}  // namespace

bool is_within_one_region(Span span, const capture::Launch& launch) {
  const capture::Region* const region = launch.region_at(span.start);
  return region != nullptr && span.end <= region->span.end;
}

std::optional<double> Buffer::reads_per_byte() const {
  if (!touched) return std::nullopt;
  return static_cast<double>(loads.total.bytes) / static_cast<double>(std::max<std::uint64_t>(touched->bytes_read, 1));
}

std::optional<double> Buffer::sectors_per_request() const {
  const replay::Site& total = loads.any() ? loads.total : stores.total;
  if (total.requests == 0) return std::nullopt;
  return static_cast<double>(total.sectors) / static_cast<double>(total.requests);
}

double Buffer::requests_per_sector() const {
  if (!touched || touched->sectors_read == 0) return loads.any() ? HUGE_VAL : 0;
  return static_cast<double>(loads.total.sectors) / static_cast<double>(touched->sectors_read);
}

std::vector<Buffer> buffers_of(const Code& code, const capture::Launch& launch, const replay::Trace& trace,
                               const std::vector<std::string>& parameter_names) {
  std::vector<Buffer> buffers;
  const auto add = [&](Buffer& buffer, std::size_t site) {
    buffer.span = buffer.span.with(trace.sites[site].span);
    if (code.accesses.sites[site].reads) add_site(buffer.loads, site, code, trace);
    if (code.accesses.sites[site].writes) add_site(buffer.stores, site, code, trace);
  };
  buffers.reserve(code.pointers.size());
  for (std::size_t i = 0; i < code.pointers.size(); ++i)
    buffers.push_back({name_of(code.pointers[i], parameter_names), i});
  std::vector<std::size_t> without_origin;
  for (std::size_t i = 0; i < trace.sites.size(); ++i) {
    const replay::Site& site = trace.sites[i];
    const std::optional<std::size_t> origin = code.origin_of(code.accesses.sites[i]);
    if (origin && (site.requests == 0 || code.pointers[*origin].region.holds(site.span.start))) {
      add(buffers[*origin], i);
    } else if (site.requests > 0) {
      without_origin.push_back(i);
    }
  }
  std::erase_if(buffers, [](const Buffer& buffer) { return buffer.span.size() == 0; });
  std::ranges::stable_sort(without_origin, {}, [&](std::size_t site) { return trace.sites[site].span.start; });
  for (const std::size_t site : without_origin) {
    Buffer& buffer = owner_by_address(trace.sites[site].span, buffers, code, launch, parameter_names);
    buffer.pointer.reset();
    add(buffer, site);
  }
  for (Buffer& buffer : buffers) {
    if (buffer.name.label.empty()) buffer.name = name_of_unnamed(buffer, launch);
    note_exclusive_uses(buffer, code, trace);
  }
  std::ranges::stable_sort(buffers, std::greater{},
                           [](const Buffer& b) { return b.loads.total.sectors + b.stores.total.sectors; });
  return buffers;
}

std::vector<Buffer> buffers_of(const capture::Launch& launch) {
  const std::vector<Pointer> pointers = pointers_in_arguments(launch);
  std::vector<Buffer> buffers;
  for (const Pointer& pointer : pointers) {
    Span span{pointer.address, pointer.region.end};
    for (const Pointer& other : pointers) {
      if (other.address > span.start) span.end = std::min(span.end, other.address);
    }
    const bool is_new =
        std::ranges::none_of(buffers, [&](const Buffer& buffer) { return buffer.span.start == span.start; });
    if (is_new) buffers.push_back({.name = name_of(pointer, {}), .span = span});
  }
  return buffers;
}

}  // namespace cacheprobe::tune

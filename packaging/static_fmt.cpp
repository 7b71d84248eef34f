// Debian has no static fmt. Compiled with -fkeep-inline-functions, this file holds what libfmt.so would supply, so
// that no other file has to be compiled again, header-only and six times slower, for the portable binary.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <locale>

#if FMT_VERSION < 120000
template std::locale fmt::detail::locale_ref::get<std::locale>() const;
#else
template std::locale fmt::locale_ref::get<std::locale>() const;
#endif

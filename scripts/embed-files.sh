#!/usr/bin/env bash
# Usage: embed-files.sh HEADER FUNCTION FOLDER FILE...
# Prints the C++ source that defines FUNCTION, which HEADER declares. It returns a span of structs: each file's path
# within FOLDER, and its text.
set -euo pipefail

function=cacheprobe::$2
echo "#include \"$1\""
echo "auto $function() -> decltype($function()) {"
echo "  static constexpr decltype($function())::value_type files[] = {"
for file in "${@:4}"; do
  printf '{"%s", R"embedded(%s\n)embedded"},\n' "${file#"$3"/}" "$(<"$file")"
done
echo '  };'
echo '  return files;'
echo '}'

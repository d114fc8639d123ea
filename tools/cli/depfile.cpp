#include "depfile.hpp"

#include <stdexcept>

namespace renderscale::cli {
namespace {

std::string escaped(const std::string& path) {
  // To Make, a semicolon or != starts a command, and a backslash doesn't stop that.
  if (path.find_first_of("\n\r\t;") != std::string::npos || path.find("!=") != std::string::npos ||
      path.ends_with('\\'))
    throw std::runtime_error("a depfile can't hold the name '" + path + "'");
  std::string text;
  // The backslashes just before `c`. They are doubled if `c` gets one too, or they would escape that one instead.
  size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') text.append(backslashes + 1, '\\');
    if (c == '$') text += '$';
    text += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text;
}

}  // namespace

std::string depfileText(const std::string& target, const std::vector<std::string>& prerequisites) {
  std::string text = escaped(target) + ':';
  for (const std::string& path : prerequisites) text += ' ' + escaped(path);
  return text + '\n';
}

}  // namespace renderscale::cli

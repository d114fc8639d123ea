#include "translate/diagnostics.hpp"

#include <sstream>
#include <string_view>

namespace renderscale::translate {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// The length of the "file:line" that starts the message, or 0.
size_t placeLength(std::string_view message) {
  for (size_t end = message.find(": "); end != kNowhere; end = message.find(": ", end + 1)) {
    const size_t colon = message.substr(0, end).find_last_not_of("0123456789");
    if (colon != kNowhere && colon + 1 < end && message[colon] == ':') return end;
  }
  return 0;
}

bool repeatsEarlierErrors(std::string_view message) {
  return message.ends_with("No code generated.") || message.ends_with("compilation terminated");
}

}  // namespace

std::string diagnostics(const std::string& log, const std::string& file) {
  std::string result;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::string_view message = std::string_view(line).substr(0, line.find_last_not_of(' ') + 1);
    const bool warning = message.starts_with("WARNING: ");
    if (message.empty() || repeatsEarlierErrors(message)) continue;
    if (!warning && !message.starts_with("ERROR: ")) {
      result.append(file).append(": note: ").append(message) += '\n';
      continue;
    }
    message.remove_prefix(message.find(' ') + 1);
    const size_t place = placeLength(message);
    result.append(place == 0 ? file : message.substr(0, place)).append(warning ? ": warning: " : ": error: ");
    message.remove_prefix(place == 0 ? 0 : place + 2);
    if (message.starts_with("'' :")) message.remove_prefix(std::min(message.find_first_not_of("': "), message.size()));
    // That is how glslang's parser says that its stack is full.
    if (message == "memory exhausted") message = "the source nests too deeply; each `else if` counts as one more level";
    result.append(message) += '\n';
  }
  return result;
}

}  // namespace renderscale::translate

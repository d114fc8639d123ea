#include "translate/includer.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace fs = std::filesystem;
namespace {

bool isFile(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

/// The entry of `folder` that Windows would take for `name`. If several differ only in case, the first by name wins.
fs::path entryLike(const fs::path& folder, const fs::path& name) {
  std::error_code absent;
  if (fs::exists(folder / name, absent)) return name;
  fs::path best;
  for (fs::directory_iterator entry(folder / ".", absent); entry != fs::directory_iterator(); entry.increment(absent)) {
    const fs::path other = entry->path().filename();
    if (upperCase(other.string()) == upperCase(name.string()) && (best.empty() || other < best)) best = other;
  }
  return best.empty() ? name : best;
}

/// Shaders that were written on Windows may say "common\Util.hlsli" for common/util.hlsli. A file of exactly that name
/// in any of the folders still comes first.
std::optional<fs::path> findInclude(const std::vector<fs::path>& folders, const std::string& header) {
  for (const fs::path& folder : folders)
    if (isFile(folder / header)) return folder / header;
  for (fs::path path : folders) {
    for (const fs::path& part : fs::path(replaceAll(header, "\\", "/"))) path /= entryLike(path, part);
    if (isFile(path)) return path;
  }
  return std::nullopt;
}

/// The text with its block comments blanked, and everything else in its place.
std::string withoutBlockComments(std::string text) {
  for (size_t at = text.find('/'); at < text.size(); at = text.find('/', at)) {
    if (text[at + 1] == '*') {
      const size_t end = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
      for (; at < end; ++at) text[at] = ' ';
    } else {
      at = text[at + 1] == '/' ? text.find('\n', at) : at + 1;
    }
  }
  return text;
}

/// glslang doesn't obey `#pragma once`, and warns of it. This takes it out of the text, and says whether it was there.
bool takePragmaOnce(std::string& source) {
  const std::string text = withoutBlockComments(source);
  for (size_t at = text.find("pragma"); at != std::string::npos;) {
    const size_t begin = text.rfind('\n', at) + 1;
    const size_t end = text.find('\n', at);
    const std::string line = text.substr(begin, end - begin) + '\n';
    size_t length = 0;
    std::sscanf(line.c_str(), " # pragma once%zn", &length);
    if (length != 0 && std::strchr(" \t\n/", line[length]) != nullptr) {
      const size_t hash = line.find('#');
      source.erase(begin + hash, length - hash);
      return true;
    }
    at = text.find("pragma", end);
  }
  return false;
}

}  // namespace

std::string quotable(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::ranges::replace_if(
      path, [](unsigned char c) { return c == '"' || c < ' '; }, '?');
  return path;
}

Includer::Includer(const InputOptions& input, size_t sourceBytes)
    : folders_(input.includeFolders), openFiles_{input.path}, bytes_(sourceBytes) {}

Includer::IncludeResult* Includer::includeLocal(const char* header, const char* /*includer*/, size_t depth) {
  std::vector<fs::path> folders{openFiles_.at(depth - 1).parent_path()};
  folders.insert(folders.end(), folders_.begin(), folders_.end());
  const std::optional<fs::path> path = findInclude(folders, header);
  return path ? include(*path, depth) : nullptr;
}

Includer::IncludeResult* Includer::includeSystem(const char* header, const char* /*includer*/, size_t depth) {
  if (!failure_.empty()) return result("", failure_);
  const std::optional<fs::path> path = findInclude({folders_.begin(), folders_.end()}, header);
  return path ? include(*path, depth) : result("", "can't find the file");
}

Includer::IncludeResult* Includer::include(const fs::path& path, size_t depth) {
  try {
    return result(quotable(path.string()), read(path, depth));
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
    return nullptr;
  }
}

std::string Includer::read(const fs::path& path, size_t depth) {
  // A file may include itself if it has an include guard, so only the depth shows that a cycle never ends.
  if (depth > kMaxIncludeDepth)
    throw std::runtime_error("an include cycle, or more than " + std::to_string(kMaxIncludeDepth) + " levels");
  if (texts_.size() >= kMaxIncludes)
    throw std::runtime_error("more than " + std::to_string(kMaxIncludes) + " includes");
  const auto [file, first] = onceOnly_.try_emplace(fs::canonical(path).string(), false);
  if (first) files_.push_back(path.string());
  if (file->second) return {};
  const auto size = fs::file_size(path);
  bytes_ += size;
  if (bytes_ > kMaxSourceBytes) throw std::runtime_error("with its includes, " + tooLarge(kMaxSourceBytes));

  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::system_error(errno, std::generic_category(), "can't read the file");
  openFiles_.resize(depth);
  openFiles_.push_back(path);
  std::string text = sourceText(bytes);
  file->second = takePragmaOnce(text);
  return text;
}

Includer::IncludeResult* Includer::result(const std::string& name, std::string text) {
  const std::string& kept = texts_.emplace_back(std::move(text));
  return new IncludeResult(name, kept.data(), kept.size(), nullptr);
}

}  // namespace renderscale::translate

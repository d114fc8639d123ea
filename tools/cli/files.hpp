// Reading and writing files. Failures throw, with a message that names the cause.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace renderscale::cli {

struct FileCloser {
  void operator()(std::FILE* file) const;
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Whether the path is "-" or names a device or an open file, such as /dev/stdout, which may lead to someone's log.
bool isStream(const std::filesystem::path& path);

/// A file's bytes, or standard input's. Stops reading once it has more than `limit`.
std::string readInput(const std::string& path, size_t limit);

/// A file that appears whole at commit(), or not at all. Standard output, pipes and devices are written directly.
class OutputFile {
public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

private:
  class Draft;

  void openDraft(const std::filesystem::file_status& replaced);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::unique_ptr<Draft> draft_;  ///< beside path_, so that renaming it is atomic
  File file_;
};

}  // namespace renderscale::cli

#include "cli/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "support/golden.hpp"

namespace renderscale::test {
namespace fs = std::filesystem;

Shell::Shell() {
  std::string root = (fs::temp_directory_path() / "renderscale-XXXXXX").string();
  if (mkdtemp(root.data()) == nullptr) throw std::runtime_error("can't make a temporary folder");
  folder_ = fs::path(root) / "work";
  fs::create_directory(folder_);
}

Shell::~Shell() { fs::remove_all(folder_.parent_path()); }

int Shell::run(const std::string& command) {
  setenv("WORK", folder_.c_str(), 1);
  setenv("TOOL", TOOL_FOLDER, 1);
  setenv("PROJECT", PROJECT_FOLDER, 1);
  const int status =
      std::system((R"(cd "$WORK" && PATH="$TOOL:$PATH" && ()" + command + ") </dev/null >../out 2>../err").c_str());
  out_ = read("../out");
  err_ = read("../err");
  return WEXITSTATUS(status);
}

testing::AssertionResult Shell::succeeds(const std::string& command) {
  const int code = run(command);
  return testing::AssertionResult(code == 0) << "exit code " << code << '\n' << out_ << err_;
}

testing::AssertionResult Shell::fails(const std::string& command, const std::string& message) {
  const int code = run(command);
  return testing::AssertionResult(code == 1 && err_.find(message) != std::string::npos) << "exit code " << code << '\n'
                                                                                        << err_;
}

void Shell::write(const std::string& path, const std::string& content) const {
  fs::create_directories((folder_ / path).parent_path());
  std::ofstream(folder_ / path, std::ios::binary) << content;
}

std::string Shell::read(const std::string& path) const { return readFile(folder_ / path); }

std::vector<std::string> Shell::files(const std::string& folder) const {
  std::vector<std::string> paths;
  for (const auto& entry : fs::recursive_directory_iterator(folder_ / folder))
    if (!entry.is_directory()) paths.push_back(entry.path().lexically_relative(folder_ / folder).string());
  std::ranges::sort(paths);
  return paths;
}

}  // namespace renderscale::test

#pragma once

#include <deque>
#include <filesystem>
#include <unordered_map>

#include <glslang/Public/ShaderLang.h>
#include <renderscale/translate.hpp>

namespace renderscale::translate {

/// The path without the characters that would end a quoted string. glslang puts paths into #line directives as they
/// are.
std::string quotable(std::string path);

/// Finds and reads the files that one shader includes, within the limits that translate.hpp states.
class Includer : public glslang::TShader::Includer {
public:
  Includer(const InputOptions& input, size_t sourceBytes);

  IncludeResult* includeLocal(const char* header, const char* includer, size_t depth) override;
  IncludeResult* includeSystem(const char* header, const char* includer, size_t depth) override;
  void releaseInclude(IncludeResult* result) override { delete result; }

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

private:
  IncludeResult* include(const std::filesystem::path& path, size_t depth);
  std::string read(const std::filesystem::path& path, size_t depth);
  IncludeResult* result(const std::string& name, std::string text);

  const std::vector<std::string>& folders_;
  std::vector<std::filesystem::path> openFiles_;    ///< by depth; #line can change the names that glslang passes
  std::unordered_map<std::string, bool> onceOnly_;  ///< by real path: whether the file has #pragma once
  std::vector<std::string> files_;
  std::deque<std::string> texts_;  ///< the texts that the results point into
  size_t bytes_;
  /// Why the last file couldn't be read. glslang then tries includeSystem(), which must report this, and not find
  /// another file of the same name.
  std::string failure_;
};

}  // namespace renderscale::translate

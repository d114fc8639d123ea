#include "plan.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include "cemu/rules.hpp"
#include "files.hpp"
#include "languages.hpp"

namespace renderscale::cli {
namespace fs = std::filesystem;
namespace {

constexpr const char* kIsInput = " is among the inputs";
constexpr const char* kOverwriteHint = "; pass --overwrite to replace it";

/// Tells which paths lead to the same file, whether or not it exists yet.
class RealPaths {
public:
  std::string operator()(const fs::path& path) {
    if (path == kStandardStream) return path.string();
    const Folder& parent = folder(path.parent_path());
    std::error_code unreadable;  // reading or writing the file reports it
    if (parent.exists && fs::is_symlink(path, unreadable) && fs::is_regular_file(path, unreadable))
      return fs::canonical(path).string();
    return parent.path + path.filename().string();
  }

  struct Folder {
    std::string path;  ///< ends in a slash
    bool exists = false;
  };
  const Folder& folder(const fs::path& path) {
    auto [known, added] = folders_.try_emplace(path.string());
    if (added) {
      std::error_code unreadable;
      const fs::path real = fs::weakly_canonical(fs::current_path() / path / "", unreadable) / "";
      known->second = {real.string(), fs::exists(real, unreadable)};
    }
    return known->second;
  }

private:
  std::unordered_map<std::string, Folder> folders_;
};

bool isFolder(const std::string& path) {
  std::error_code unreadable;
  return path != kStandardStream && fs::is_directory(path, unreadable);
}

fs::path absolutePath(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

/// The deepest folder that holds all inputs.
fs::path commonFolder(const std::vector<std::string>& inputs) {
  std::optional<fs::path> common;
  for (const std::string& input : inputs) {
    const fs::path folder = absolutePath(isFolder(input) ? fs::path(input) / "" : fs::path(input)).parent_path();
    if (!common) common = folder;
    const auto shared = std::mismatch(common->begin(), common->end(), folder.begin(), folder.end()).first;
    for (auto extra = std::distance(shared, common->end()); extra > 0; --extra) common = common->parent_path();
  }
  return common.value_or("");
}

/// The top of the tree that the output mirrors.
fs::path topFolder(const Command& command) {
  fs::path common = commonFolder(command.inputs);
  if (command.root.empty()) return common;
  fs::path root = absolutePath(fs::path(command.root) / "").parent_path();
  if (*common.lexically_relative(root).begin() == "..") throw std::runtime_error("--root must hold all inputs");
  return root;
}

/// Whether the path holds something that can't be an earlier report, and so must not be replaced. It might be a
/// shader's include, which the plan doesn't know of: only compiling finds those.
bool holdsOtherThanReport(const std::string& path) {
  std::error_code unreadable;
  if (isStream(path) || path.ends_with(".json") || !fs::is_regular_file(path, unreadable)) return false;
  std::string start = readInput(path, 0);
  std::erase_if(start, [](unsigned char c) { return c <= ' '; });
  return !start.empty() && !start.starts_with(R"({"format":)");
}

class Planner {
public:
  explicit Planner(const Command& command) : command_(command) {}

  Plan run() {
    const std::string& output = command_.output;
    plan_.batch =
        command_.onlySummary || command_.inputs.size() != 1 || !command_.lists.empty() || isFolder(command_.inputs[0]);
    plan_.mirrored = !output.empty() &&
                     (plan_.batch || !command_.root.empty() || isFolder(output) || !fs::path(output).has_filename());
    if (plan_.batch && !(command_.depfile + command_.depfileTarget + command_.arrayName).empty())
      throw std::runtime_error("-MF, -MT and --array-name are for a single file");
    if (command_.depfiles && output == kStandardStream && (command_.depfile.empty() || command_.depfileTarget.empty()))
      throw std::runtime_error("standard output has no name, so -MD needs -MF and -MT");
    if (plan_.mirrored) {
      if (!isFolder(output) && (output == kStandardStream || fs::exists(output) || fileKind(output).language))
        throw std::runtime_error("-o must name a folder when the input is a folder or several files");
      plan_.top = topFolder(command_);
    }
    for (const std::string& input : command_.inputs) {
      if (isFolder(input)) {
        addFolder(input, false);
      } else {
        addFile(input);
      }
    }
    for (const std::string& list : command_.lists)
      if (list != kStandardStream) plan_.inputs.insert(realPath_(list));
    if (plan_.jobs.empty() && plan_.copies.empty()) {
      std::fputs(plan_.warnings.c_str(), stderr);
      throw std::runtime_error(
          "found no shaders; if their names don't say what they are, pass --from or -fshader-stage");
    }
    refuseClashes();
    return std::move(plan_);
  }

private:
  void addFile(const std::string& input) {
    if (input != kStandardStream) {
      plan_.inputs.insert(realPath_(input));
    } else if (plan_.mirrored) {
      throw std::runtime_error("standard input has no name, so -o must name a file");
    }
    plan_.jobs.push_back({input, plan_.mirrored ? mirrorShader(input) : command_.output, {}});
  }

  void addFolder(const fs::path& folder, bool isInPack) {
    std::vector<std::string> files;
    std::vector<std::string> folders;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      std::error_code broken;  // reading the file reports it
      if (entry.is_regular_file(broken) || !entry.exists(broken)) {
        files.push_back(entry.path().string());
      } else if (!entry.is_symlink() && entry.is_directory()) {
        folders.push_back(entry.path().string());
      } else {
        ++plan_.skipped;  // a link to a folder could lead in a circle, and a pipe could wait for ever
      }
    }
    if (error) plan_.jobs.push_back({folder.string(), {}, "can't read the folder: " + error.message()});
    std::ranges::sort(files);
    std::ranges::sort(folders);
    const bool holdsOutputs = isInsideOutput(folder);
    isInPack |= std::ranges::count(files, (folder / cemu::kRulesName).string()) != 0;
    for (const std::string& file : files) {
      const Admission admission = admit(command_, file);
      if (!holdsOutputs && admission.isShader) {
        addFile(file);
        continue;
      }
      // An earlier run's report or depfile may be replaced, but no shader, include or file of a pack.
      if (admission.isShader || fileKind(file).language || (isInPack && !holdsOutputs))
        plan_.inputs.insert(realPath_(file));
      if (!holdsOutputs && isInPack && keepsPacks() && realPath_(mirror(file)) != realPath_(file)) {
        plan_.copies.push_back({file, mirror(file), {}});
        continue;
      }
      if (!holdsOutputs && !admission.doubt.empty())
        plan_.warnings += file + ": warning: skipped, since " + admission.doubt + '\n';
      ++plan_.skipped;
    }
    for (const std::string& inner : folders) addFolder(inner, isInPack);
  }

  [[nodiscard]] bool keepsPacks() const {
    return plan_.mirrored && command_.verb != Verb::Verify && command_.to.value_or(Language::Glsl) == Language::Glsl;
  }

  /// An output folder below an input folder holds an earlier run's results, which must not be patched again.
  bool isInsideOutput(const fs::path& folder) {
    if (!plan_.mirrored) return false;
    const std::string output = realPath_.folder(command_.output).path;
    return realPath_.folder(folder).path.starts_with(output) && !realPath_.folder(plan_.top).path.starts_with(output);
  }

  /// Where a shader goes. With --to, its name says the new language.
  std::string mirrorShader(const fs::path& input) {
    const fs::path output = mirror(input);
    return (command_.to ? withLanguage(output, *command_.to) : output).string();
  }

  std::string mirror(const fs::path& input) {
    auto [folder, added] = mirrors_.try_emplace(input.parent_path().string());
    if (added)
      folder->second = (command_.output / absolutePath(input).lexically_relative(plan_.top)).remove_filename().string();
    return folder->second + input.filename().string();
  }

  void refuseClashes() {
    std::unordered_map<std::string, Job*> writers;
    const auto claim = [&](Job& job, const std::string& output, bool mayReplaceInput) {
      if (output.empty()) return;
      const auto [writer, first] = writers.emplace(realPath_(output), &job);
      if (!mayReplaceInput && plan_.inputs.contains(writer->first))
        job.refusal = output + kIsInput + (output == job.output ? kOverwriteHint : "");
      if (first) return;
      job.refusal = "shares the output " + output + " with " + writer->second->input;
      writer->second->refusal = "shares the output " + output + " with " + job.input;
    };
    for (Job& job : plan_.jobs) {
      claim(job, job.output, command_.overwrite);
      claim(job, depfileOf(command_, job), false);
    }
    for (Job& copy : plan_.copies) claim(copy, copy.output, command_.overwrite);
    if (fileKind(command_.depfile).language)
      throw std::runtime_error("-MF names a shader, " + command_.depfile + ", which the Make rule would replace");
    if (command_.report.empty()) return;
    const std::string report = realPath_(command_.report);
    if (writers.contains(report) || plan_.inputs.contains(report))
      throw std::runtime_error("the report " + command_.report + " would replace an input or an output");
    if (holdsOtherThanReport(command_.report))
      throw std::runtime_error("the report " + command_.report + " would replace a file that isn't a report");
  }

  const Command& command_;
  Plan plan_;
  std::unordered_map<std::string, std::string> mirrors_;  ///< each input folder's output folder
  RealPaths realPath_;
};

}  // namespace

std::string displayName(const Job& job) { return job.input == kStandardStream ? "<stdin>" : job.input; }

std::string depfileOf(const Command& command, const Job& job) {
  if (!command.depfiles || job.output.empty()) return {};
  return command.depfile.empty() ? job.output + ".d" : command.depfile;
}

Plan makePlan(const Command& command) { return Planner(command).run(); }

std::vector<Job> allCopies(const Command& command, const Plan& plan, const std::set<std::string>& includes) {
  std::vector<Job> copies = plan.copies;
  if (includes.empty()) return copies;
  RealPaths realPath;
  std::unordered_set<std::string> written;
  for (const std::vector<Job>* jobs : {&plan.jobs, &plan.copies})
    for (const Job& job : *jobs) written.insert(realPath(job.output));
  for (const std::string& include : includes) {
    const fs::path inTree = absolutePath(include).lexically_relative(plan.top);
    const std::string output = (command.output / inTree).string();
    const std::string real = realPath(output);
    if (*inTree.begin() == ".." || real == realPath(include) || !written.insert(real).second) continue;
    const bool isProtected = plan.inputs.contains(real) && !command.overwrite;
    copies.push_back({include, output, isProtected ? output + kIsInput + kOverwriteHint : ""});
  }
  return copies;
}

}  // namespace renderscale::cli

#include "variables.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "../words.hpp"

namespace renderscale::cli::cemu {
namespace {

using Phrase = std::span<const std::string_view>;

/// Past the ids that a shader's own specialization constants are likely to have.
constexpr unsigned kFirstConstantId = 1000;

bool isVariable(std::string_view word) { return word.size() > 1 && word[0] == '$'; }

/// The stand-in for $width is rs_pack_width. GLSL reserves names with two underscores in a row, so a 0 parts those.
std::string standInFor(const std::string& variable) {
  std::string name = "rs_pack_";
  for (const char c : variable.substr(1)) name += c == '_' && name.back() == '_' ? "0_" : std::string(1, c);
  return name;
}

std::string typeOf(const Value& value) { return value.isInteger ? "int " : "float "; }

/// What a source defines and tests, as far as its words show.
struct Outline {
  /// A #define, or a declaration that begins with `const`.
  struct Definition {
    std::vector<std::string_view> names;
    Phrase words;
  };

  explicit Outline(std::string_view source) : words(wordsOf(source)) {
    for (auto at = words.begin(); at != words.end(); ++at) {
      const auto upTo = [&](std::initializer_list<std::string_view> ends) {
        return Phrase(at, std::find_first_of(at + 1, words.end(), ends.begin(), ends.end()));
      };
      if (*at == "#") addDirective(upTo({"\n"}));
      if (*at == "const") addConstant(upTo({";", "{", "const"}));
    }
  }

  void addDirective(Phrase line) {
    if (line.size() < 3) return;
    if (line[1] == "define") definitions.push_back({{line[2]}, line.subspan(3)});
    if (line[1] == "if" || line[1] == "elif") tests.push_back(line);
  }

  /// Finds the names that a `const` declares: a and b in `const float a = 1, b[2] = ...`. Each is the last name outside
  /// brackets before an =. A function's `const` parameter has no =, and so is left out.
  void addConstant(Phrase declaration) {
    Definition definition{{}, declaration};
    std::string_view name;
    int depth = 0;
    for (const std::string_view word : declaration) {
      depth += (word == "(" || word == "[") - (word == ")" || word == "]");
      if (depth == 0 && isNameCharacter(word[0])) name = word;
      if (depth == 0 && word == "=") definition.names.push_back(name);
    }
    if (!definition.names.empty()) definitions.push_back(definition);
  }

  /// The variables, and every macro and constant that is computed from them.
  [[nodiscard]] std::set<std::string_view> reachOf(std::set<std::string_view> reached) const {
    for (size_t before = 0; before != reached.size();) {
      before = reached.size();
      for (const Definition& definition : definitions)
        if (usesAny(definition.words, reached)) reached.insert(definition.names.begin(), definition.names.end());
    }
    return reached;
  }

  static bool usesAny(Phrase phrase, const std::set<std::string_view>& names) {
    return std::ranges::any_of(phrase, [&](std::string_view word) { return names.contains(word); });
  }

  std::vector<std::string_view> words;
  std::vector<Definition> definitions;
  std::vector<Phrase> tests;
};

size_t offsetIn(std::string_view source, std::string_view word) {
  return static_cast<size_t>(word.data() - source.data());
}

}  // namespace

Names variablesIn(std::string_view source) {
  Names names;
  for (const std::string_view word : wordsOf(source))
    if (isVariable(word)) names.emplace(word);
  return names;
}

Names variablesTestedIn(std::string_view source) {
  const Outline outline(source);
  Names names = variablesIn(source);
  std::erase_if(names, [&](const std::string& name) {
    const auto reached = outline.reachOf({name});
    return std::ranges::none_of(outline.tests, [&](Phrase test) { return Outline::usesAny(test, reached); });
  });
  return names;
}

std::string substitute(std::string_view source, const Texts& texts) {
  std::string result;
  size_t copied = 0;
  for (const std::string_view word : wordsOf(source)) {
    const auto text = texts.find(word);
    if (text == texts.end()) continue;
    result.append(source.substr(copied, offsetIn(source, word) - copied)).append(text->second);
    copied = offsetIn(source, word) + word.size();
  }
  return result.append(source.substr(copied));
}

std::string withStandIns(std::string_view source, const Values& variables, bool isForVulkan) {
  Texts standIns;
  std::set<std::string_view> names;
  std::string declarations;
  for (const auto& [name, value] : variables) {
    const std::string declared = typeOf(value) + standInFor(name);
    const std::string id = std::to_string(kFirstConstantId + names.size());
    declarations += isForVulkan ? "layout(constant_id = " + id + ") const " + declared + " = " + value.text() + ";\n"
                                : "uniform " + declared + ";\n";
    standIns[name] = standInFor(name);
    names.insert(name);
  }

  const Outline outline(source);
  const auto reached = outline.reachOf(names);
  std::string text(source);
  for (const auto& [defined, words] : outline.definitions) {
    if (!words.empty() && words[0] == "const" && Outline::usesAny(words, reached))
      text.replace(offsetIn(source, words[0]), words[0].size(), words[0].size(), ' ');
  }
  const Parts parts = splitAtVersion(text);
  return substitute(parts.comments + parts.version + declarations + parts.body, standIns);
}

std::string withoutStandIns(std::string glsl, const Values& variables) {
  for (const auto& [name, value] : variables) {
    const std::string standIn = standInFor(name);
    const std::vector<std::string_view> words = wordsOf(glsl);
    const auto declared = std::ranges::find(words, standIn);  // it has a line of its own, before any use
    if (declared == words.end()) continue;
    const size_t line = glsl.rfind('\n', offsetIn(glsl, *declared)) + 1;
    glsl.replace(line, glsl.find('\n', line) - line, "const " + typeOf(value) + standIn + " = " + name + ';');
  }
  return glsl;
}

Parts splitAtVersion(std::string_view source) {
  const std::vector<std::string_view> words = wordsOf(source);
  const auto first = std::ranges::find_if(words, [](std::string_view word) { return word != "\n"; });
  if (words.end() - first < 2 || first[0] != "#" || first[1] != "version") return {.body = std::string(source)};
  const auto last = std::find(first, words.end(), "\n");
  const size_t begin = offsetIn(source, *first);
  const size_t end = last == words.end() ? source.size() : offsetIn(source, *last) + 1;
  return {std::string(source.substr(0, begin)), std::string(source.substr(begin, end - begin)),
          std::string(source.substr(end))};
}

}  // namespace renderscale::cli::cemu

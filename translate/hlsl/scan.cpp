#include "translate/hlsl/scan.hpp"

#include <algorithm>
#include <cctype>

#include "translate/common/source_text.hpp"

namespace renderscale::translate {
namespace {

constexpr uint32_t kBytesPerRegister = 16;
/// Each constant may be defined by earlier ones, so without a limit their texts could double at each step.
constexpr size_t kLongestConstant = 1000;

class DeclarationScanner {
public:
  DeclarationScanner(std::string_view text, const Tokens& tokens, const std::string& entryPoint)
      : text_(text), tokens_(tokens), entryPoint_(entryPoint) {}

  Declarations scan() && {
    while (at_ < tokens_.size()) scope(result_.globals, "");
    return std::move(result_);
  }

private:
  [[nodiscard]] std::string_view peek(size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : "";
  }

  bool accept(std::string_view token) {
    if (peek() != token) return false;
    ++at_;
    return true;
  }

  /// The tokens from `begin` to here, as text that needs none of the source's named constants.
  [[nodiscard]] std::string textFrom(size_t begin) const {
    std::string text;
    for (size_t at = begin; at < std::min(at_, tokens_.size()); ++at) {
      const std::string_view token = tokens_[at];
      const bool isApart = at != begin && tokens_[at - 1].data() + tokens_[at - 1].size() != token.data();
      if (isApart && token != "::" && tokens_[at - 1] != "::") text += ' ';
      const auto constant = constants_.find(token);
      text += constant == constants_.end() || (at != 0 && tokens_[at - 1] == ".") ? token : constant->second;
    }
    return text;
  }

  /// Moves past the brackets that open here, and returns them with their content.
  std::string brackets() {
    const size_t begin = at_;
    skipBrackets();
    return textFrom(begin);
  }

  void skipBrackets() { at_ = closingBracket(tokens_, at_) + 1; }

  std::string qualifiedName() {
    std::string name(tokens_[at_++]);
    while (peek() == "::" && isWord(peek(1))) {
      name.append("::").append(peek(1));
      at_ += 2;
    }
    return name;
  }

  /// Reads up to the brace that ends a scope. `prefix` is the namespace, as in "Lighting::".
  void scope(std::vector<Declaration>& found, const std::string& prefix) {
    while (at_ < tokens_.size() && !accept("}")) {
      const size_t begin = at_;
      if (peek() == "namespace" && peek(2) == "{") {
        const std::string inner = prefix + std::string(peek(1)) + "::";
        at_ += 3;
        scope(found, inner);
      } else {
        statement(found, prefix);
      }
      if (at_ == begin) ++at_;
    }
  }

  /// Reads all that stands before the first name that is declared.
  Declaration typeWithModifiers(const std::string& prefix) {
    Declaration type;
    while (true) {
      if (peek() == "[") {
        type.modifiers += brackets() + ' ';
      } else if (peek() == "layout" && peek(1) == "(") {
        ++at_;
        skipBrackets();
      } else if (peek() == "struct" || peek() == "class") {
        ++at_;
        type.type = isWord(peek()) ? qualifiedName() : "Unnamed" + std::to_string(at_);
        if (accept("{")) structBody(type.type, prefix);
        return type;
      } else if (isWord(peek())) {
        type.type = qualifiedName();
        if (peek() == "<") type.arguments = brackets();
        // A modifier has at least a type and a name after it.
        const bool isModifier = isWord(peek()) && (isWord(peek(1)) || peek(1) == "::" || startsTemplate());
        if (!isModifier) break;
        type.modifiers += type.type + ' ';
      } else {
        break;
      }
    }
    if (const auto alias = typedefs_.find(type.type); alias != typedefs_.end()) {
      const std::string modifiers = type.modifiers;
      type = alias->second;
      type.modifiers = modifiers + type.modifiers;
    }
    return type;
  }

  /// True before `Texture2D<float> name`, and false before `name <string annotation = "">;`.
  [[nodiscard]] bool startsTemplate() const {
    return peek(1) == "<" && isWord(peek(closingBracket(tokens_, at_ + 1) + 1 - at_));
  }

  void structBody(const std::string& name, const std::string& prefix) {
    std::vector<Declaration> members;
    scope(members, "");
    result_.structs.emplace(prefix + name, members);
    result_.structs.emplace(name, std::move(members));
  }

  /// Reads what follows a colon.
  void placement(Declaration& declaration) {
    if (!isWord(peek())) return;
    const std::string_view word = tokens_[at_++];
    if (peek() != "(") {
      declaration.semantic = word;
      return;
    }
    const size_t end = closingBracket(tokens_, at_);
    if (peek(2) == "," && !peek(3).starts_with("space")) at_ += 2;  // a profile, as in register(ps, t0)
    const char kind = static_cast<char>(std::tolower(static_cast<unsigned char>(peek(1).empty() ? ' ' : peek(1)[0])));
    const uint32_t index = numberIn(peek(1)) + (peek(2) == "[" ? numberIn(peek(3)) : 0);
    if (kind == 'c' && (word == "packoffset" || !inBuffer_)) {  // Direct3D ignores register(c#) in a cbuffer
      const size_t component = peek(2) == "." ? std::string_view("xyzwrgba").find(peek(3)) % 4 : 0;
      declaration.offset = index * kBytesPerRegister + static_cast<uint32_t>(component * sizeof(float));
    } else if (kind != 'c') {
      declaration.slot = {kind, index, tokens_[end - 1].starts_with("space") ? numberIn(tokens_[end - 1]) : 0};
    }
    at_ = end + 1;
  }

  /// Reads a name and all that follows it, up to a comma, a semicolon or a function's body.
  Declaration declarator(Declaration declaration) {
    if (isWord(peek())) declaration.name = qualifiedName();
    std::string lengths;
    while (peek() == "[") lengths += brackets();
    declaration.lengths.insert(0, lengths);
    if (accept("(")) {
      while (at_ < tokens_.size() && !accept(")")) {
        const size_t begin = at_;
        Declaration parameter = declarator(typeWithModifiers(""));
        if (!parameter.name.empty()) declaration.members.push_back(std::move(parameter));
        if (at_ == begin) ++at_;
      }
    }
    while (peek() == ":" || peek() == "<") {
      accept(":") ? placement(declaration) : skipBrackets();
    }
    if (accept("=")) declaration.initializer = expression();
    return declaration;
  }

  std::string expression() {
    const size_t begin = at_;
    while (at_ < tokens_.size() && peek() != "," && peek() != ";" && peek() != ")") {
      if (peek() == "(" || peek() == "{") at_ = closingBracket(tokens_, at_);
      ++at_;
    }
    return textFrom(begin);
  }

  void statement(std::vector<Declaration>& found, const std::string& prefix) {
    const bool isTypedef = accept("typedef");
    const Declaration type = typeWithModifiers(prefix);
    if (type.type.empty()) return;
    do {
      const bool isFunction = peek(1) == "(" || peek(1) == "::";
      Declaration declaration = declarator(type);
      if (isFunction) return function(std::move(declaration));
      if ((type.type == "cbuffer" || type.type == "tbuffer") && accept("{")) {
        inBuffer_ = true;
        scope(declaration.members, "");
        inBuffer_ = false;
        found.push_back(std::move(declaration));
        return;
      }
      if (peek() == "{") skipBrackets();  // a sampler's state
      if (isTypedef) {
        typedefs_[declaration.name] = declaration;
      } else if (declaration.is("static")) {
        constant(declaration);
      } else if (!declaration.name.empty()) {
        declaration.name.insert(0, prefix);
        found.push_back(std::move(declaration));
      }
    } while (accept(","));
  }

  void constant(const Declaration& declaration) {
    const std::string& value = declaration.initializer;
    if (!declaration.is("const") || value.empty() || value.size() > kLongestConstant) return;
    const bool isPlainNumber = value.find_first_not_of("0123456789") == std::string::npos;
    if (isPlainNumber && declaration.type.ends_with("int")) {
      constants_[declaration.name] = value;
    } else if (value.starts_with('{')) {
      constants_[declaration.name] =
          declaration.lengths.empty() ? declaration.type + '(' + value.substr(1, value.size() - 2) + ')' : value;
    } else {
      constants_[declaration.name] = "((" + declaration.type + declaration.arguments + ")(" + value + "))";
    }
  }

  void function(Declaration declaration) {
    if (peek() != "{") return;
    if (declaration.name == entryPoint_) {
      const size_t pragma = text_.rfind("#pragma pack_matrix", static_cast<size_t>(peek().data() - text_.data()));
      if (pragma != std::string_view::npos)
        result_.matrixPragma = text_.substr(pragma, text_.find('\n', pragma) + 1 - pragma);
      result_.entryPoint = std::move(declaration);
    }
    skipBrackets();
  }

  std::string_view text_;
  const Tokens& tokens_;
  const std::string& entryPoint_;
  size_t at_ = 0;
  bool inBuffer_ = false;
  std::map<std::string, Declaration> typedefs_;
  std::map<std::string, std::string, std::less<>> constants_;
  Declarations result_;
};

}  // namespace

bool hasShortPosition(const Tokens& tokens) {
  for (size_t at = 3; at < tokens.size(); ++at) {
    if ((tokens[at - 3].ends_with('2') || tokens[at - 3].ends_with('3')) && tokens[at - 1] == ":" &&
        upperCase(std::string(tokens[at])) == "SV_POSITION")
      return true;
  }
  return false;
}

Declarations scanDeclarations(std::string_view text, const Tokens& tokens, const std::string& entryPoint) {
  return DeclarationScanner(text, tokens, entryPoint).scan();
}

}  // namespace renderscale::translate

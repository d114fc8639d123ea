#include "runtime/rules/rule_file.hpp"

#include <charconv>

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 8
// Some malformed files break its assertions, which would abort or, with NDEBUG, become assumptions.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include "runtime/rules/format_names.hpp"

namespace renderscale::rules {
namespace {

constexpr int64_t kVersion = 1;
constexpr int64_t kMaxSide = 65536;
constexpr double kMaxBias = 16;
/// toml++ recurses for each dot of a key, so this bounds its stack.
constexpr size_t kMaxDots = 200;

#define RENDERSCALE_NAME(number, cpp, c, name, ...) std::pair<std::string_view, Feature>{name, Feature::cpp},
constexpr std::array kRewrites{RENDERSCALE_FEATURES(RENDERSCALE_NAME)};
#undef RENDERSCALE_NAME

std::string inQuotes(std::string_view text) { return std::string("'").append(text).append("'"); }

/// Reads on after a mistake, and keeps the first.
class Reader {
public:
  std::variant<RuleFile, Mistake> read(const toml::table& root) {
    const toml::node* version = root.get("version");
    if (version == nullptr) return Mistake{1, "the file must start with 'version = 1'"};
    if (!version->is_integer())
      return Mistake{version->source().begin.line, "'version' takes a whole number, without quotes"};
    if (version->value_exact<int64_t>() != kVersion)
      return Mistake{version->source().begin.line, "this program reads only rule files with 'version = 1'"};
    allowKeys(root, {"version", "texture", "shader"});
    RuleFile file;
    forEachRule(root, "texture", [&](const toml::table& rule) { file.textures.push_back(textureRule(rule)); });
    forEachRule(root, "shader", [&](const toml::table& rule) { file.shaders.push_back(shaderRule(rule)); });
    if (mistake_) return *mistake_;
    return file;
  }

private:
  bool expect(bool holds, const toml::node& where, std::string message) {
    if (!holds && !mistake_) mistake_ = {where.source().begin.line, std::move(message)};
    return holds;
  }

  void allowKeys(const toml::table& table, std::initializer_list<std::string_view> known) {
    std::string choices;
    for (const std::string_view key : known) choices += (choices.empty() ? "" : ", ") + std::string(key);
    for (const auto& [key, value] : table)
      expect(std::ranges::count(known, key.str()) != 0, value,
             "unknown key " + inQuotes(key) + "; choose from " + choices);
  }

  template <class Visit>
  void forEachRule(const toml::table& root, const std::string& kind, Visit visit) {
    const toml::node* rules = root.get(kind);
    if (rules == nullptr || !expect(rules->is_array_of_tables(), *rules, "start each such rule with [[" + kind + "]]"))
      return;
    for (const toml::node& rule : *rules->as_array()) visit(*rule.as_table());
  }

  /// The key holds one string or a list of them. `take` returns what is wrong with one, if anything.
  template <class Take>
  void forEachString(const toml::table& rule, std::string_view key, Take take) {
    const toml::node* value = rule.get(key);
    const auto visit = [&](const toml::node& item) {
      if (!expect(item.is_string(), item, inQuotes(key) + " takes text in quotes, or a list of such")) return;
      const std::string& text = item.as_string()->get();
      const std::string flaw = take(text);
      expect(flaw.empty(), item, inQuotes(text) + flaw);
    };
    if (value == nullptr) return;
    if (!value->is_array()) return visit(*value);
    expect(!value->as_array()->empty(), *value, inQuotes(key) + " is an empty list");
    std::ranges::for_each(*value->as_array(), visit);
  }

  AnyOf<uint64_t> hashes(const toml::table& rule, std::string_view key) {
    AnyOf<uint64_t> found;
    forEachString(rule, key, [&](std::string_view text) {
      if (text.starts_with("0x")) text.remove_prefix(2);
      const char* end = text.data() + text.size();
      const bool isHash = text.size() == 16 && std::from_chars(text.data(), end, found.emplace_back(), 16).ptr == end;
      return isHash ? "" : " is not a hash of 16 hexadecimal digits";
    });
    return found;
  }

  Flags<Feature> rewrites(const toml::table& rule, std::string_view key) {
    Flags<Feature> found;
    forEachString(rule, key, [&](std::string_view text) {
      std::string flaw = " is no rewrite; choose from";
      for (const auto& [name, feature] : kRewrites) {
        flaw += ' ' + std::string(name);
        if (name != text) continue;
        found |= feature;
        return std::string();
      }
      return flaw;
    });
    return found;
  }

  std::optional<Extent> extent(const toml::table& rule, std::string_view key) {
    const toml::node* value = rule.get(key);
    if (value == nullptr) return std::nullopt;
    const auto side = [&](size_t index) { return rule[key][index].value_exact<int64_t>().value_or(0); };
    const bool isSize = std::min(side(0), side(1)) > 0 && std::max(side(0), side(1)) <= kMaxSide && !rule[key][2];
    if (!expect(isSize, *value, inQuotes(key) + " takes a width and a height, such as [1280, 720]"))
      return std::nullopt;
    return Extent{static_cast<uint32_t>(side(0)), static_cast<uint32_t>(side(1))};
  }

  /// Not a number, unless it is one.
  static double number(toml::node_view<const toml::node> value) {
    return value.is_number() ? value.value_or(std::nan("")) : std::nan("");
  }

  std::optional<Scale> scaleWithin(double x, double y, const toml::node& where, const char* message) {
    if (!expect(x >= kMinScale && x <= kMaxScale && y >= kMinScale && y <= kMaxScale, where, message))
      return std::nullopt;
    return Scale(static_cast<float>(x), static_cast<float>(y));
  }

  std::optional<Scale> scale(const toml::table& rule, std::optional<Extent> size) {
    expect(rule.contains("scale") + rule.contains("host_size") + rule.contains("native") <= 1, rule,
           "a rule takes only one of 'scale', 'host_size' and 'native'");
    if (const auto native = rule["native"]) {
      expect(native.value_exact<bool>() == true, *native.node(), "'native' can only be true; leave it out otherwise");
      return 1;
    }
    if (const auto value = rule["scale"]) {
      const bool isPair = value[1] && !value[2];
      return scaleWithin(number(isPair ? value[0] : value), number(isPair ? value[1] : value), *value.node(),
                         "'scale' takes a number from 0.25 to 16, or two such as [2, 1.5]");
    }
    const std::optional<Extent> host = extent(rule, "host_size");
    if (!host || !expect(size.has_value(), rule, "a rule with 'host_size' must match by 'size'")) return std::nullopt;
    const Scale ratio = Resolution{*size, *host}.scale();
    return scaleWithin(ratio.x, ratio.y, *rule.get("host_size"), "'host_size' must be 0.25 to 16 times 'size'");
  }

  TextureRule textureRule(const toml::table& rule) {
    allowKeys(rule, {"size", "format", "drawn_by", "scale", "host_size", "native", "mip_bias"});
    TextureRule made;
    made.size = extent(rule, "size");
    forEachString(rule, "format", [&](std::string_view text) {
      made.formats.push_back(formatNamed(text).value_or(0));
      return made.formats.back() != 0 ? "" : " is not the name of a Vulkan format, such as 'R8G8B8A8_UNORM'";
    });
    made.drawnBy = hashes(rule, "drawn_by");
    made.scale = scale(rule, made.size);
    const auto bias = rule["mip_bias"];
    if (bias && expect(std::abs(number(bias)) <= kMaxBias, *bias.node(), "'mip_bias' takes a number from -16 to 16"))
      made.mipBias = static_cast<float>(number(bias));
    expect(made.scale || made.mipBias, rule,
           "this rule does nothing; give it 'scale', 'host_size', 'native' or 'mip_bias'");
    return made;
  }

  ShaderRule shaderRule(const toml::table& rule) {
    allowKeys(rule, {"hash", "disable", "enable"});
    ShaderRule made{hashes(rule, "hash"), rewrites(rule, "disable"), rewrites(rule, "enable")};
    expect(!made.disable.hasAny(made.enable), rule, "this rule both disables and enables a rewrite");
    expect(made.disable.bits() != 0 || made.enable.bits() != 0, rule,
           "this rule does nothing; give it 'disable' or 'enable'");
    return made;
  }

  std::optional<Mistake> mistake_;
};

std::optional<uint32_t> lineWithTooManyDots(std::string_view text) {
  uint32_t line = 1;
  for (size_t dots = 0; const char character : text) {
    if (character == '.' && ++dots > kMaxDots) return line;
    if (character != '\n') continue;
    ++line;
    dots = 0;
  }
  return std::nullopt;
}

/// No key or value needs more than ASCII, and toml++ has undefined behaviour for some other characters. So those are a
/// mistake, and in a comment they are blanked.
std::variant<std::string, Mistake> asAscii(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string ascii(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  uint32_t line = 1;
  for (bool inComment = false; char& character : ascii) {
    line += character == '\n';
    inComment = character == '#' || (inComment && character != '\n');
    if (static_cast<unsigned char>(character) < 0x80) continue;
    if (!inComment) return Mistake{line, "only comments may have more than ASCII, in a file that is saved as UTF-8"};
    character = ' ';
  }
  return ascii;
}

}  // namespace

std::variant<RuleFile, Mistake> parse(std::string_view text) {
  if (text.size() > kMaxFileBytes) return Mistake{1, "the file is larger than 1 MiB"};
  if (const auto line = lineWithTooManyDots(text)) return Mistake{*line, "this line has too many dots"};
  const auto ascii = asAscii(text);
  if (const auto* mistake = std::get_if<Mistake>(&ascii)) return *mistake;
  const toml::parse_result parsed = toml::parse(std::get<std::string>(ascii));
  if (!parsed)
    return Mistake{std::max(1U, parsed.error().source().begin.line), std::string(parsed.error().description())};
  return Reader().read(parsed.table());
}

}  // namespace renderscale::rules

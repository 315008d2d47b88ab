#include <algorithm>

#include "common/record/json_field.hpp"
#include "common/support/encoding.hpp"

namespace casebook {
namespace {

// Sees the text before anything is built from it. The parser's own callback would be shorter, but
// takes quadratic time on a list of objects.
class LimitCounter final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return count_value(); }
  bool boolean(bool) override { return count_value(); }
  bool number_integer(number_integer_t) override { return count_value(); }
  bool number_unsigned(number_unsigned_t) override { return count_value(); }
  bool number_float(number_float_t, const string_t&) override { return count_value(); }
  bool binary(binary_t&) override { return count_value(); }
  bool string(string_t&) override { return count_value() && count_compound(); }
  bool key(string_t&) override { return count_compound(); }
  bool start_object(size_t) override { return enter(); }
  bool start_array(size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    // The library's message starts with its own error number and may quote a very long token.
    constexpr size_t longest_quote = 200;
    const std::string_view message = error.what();
    throw InputError(fmt::format("it is cut short or is not JSON: {}",
                                 message.substr(message.find(' ') + 1, longest_quote)));
  }

 private:
  static bool count(size_t& counter, size_t limit, const char* what) {
    if (++counter > limit) {
      throw InputError(fmt::format("it is past the limit of {} {}", limit, what));
    }
    return true;
  }

  bool count_value() { return count(values_, most_values, "values"); }
  bool count_compound() {
    return count(compounds_, most_compound_values, "lists, objects and strings");
  }
  bool enter() { return count_compound() && count(depth_, most_nesting, "levels of nesting"); }
  bool leave() { return depth_-- > 0; }

  size_t values_ = 0;
  size_t compounds_ = 0;
  size_t depth_ = 0;
};

// It looks no deeper than `most` levels.
size_t nesting_of(const nlohmann::json& value, size_t most) {
  if (!value.is_structured() || most == 0) {
    return 0;
  }
  size_t deepest = 0;
  for (const nlohmann::json& part : value) {
    deepest = std::max(deepest, nesting_of(part, most - 1));
  }
  return deepest + 1;
}

}  // namespace

nlohmann::json parse_json(std::string bytes) {
  const std::string text = to_utf8(std::move(bytes));
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw InputError("it is empty");
  }
  // A text this short cannot pass a limit on counts, and is read a second time only for the error.
  if (text.size() <= std::min(most_values, most_compound_values)) {
    auto document = nlohmann::json::parse(text, nullptr, false);
    if (!document.is_discarded() && nesting_of(document, most_nesting + 1) <= most_nesting) {
      return document;
    }
  }
  LimitCounter counter;
  nlohmann::json::sax_parse(text, &counter);
  return nlohmann::json::parse(text);
}

}  // namespace casebook

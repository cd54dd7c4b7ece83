#pragma once

#include <array>
#include <cmath>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/files/utf8.hpp>

namespace foldwise::detail::drawing {

/// A position in pixels, from the top left.
struct Pixel {
  double x = 0;
  double y = 0;
};

struct Pen {
  const char* colour = "#222222";
  double width = 1;
  const char* dashes = "none";
};

enum class Marker { none, circle, square, diamond, cross, up, down };

inline constexpr double font_size = 12;

/// Estimates the width in pixels. The viewer chooses the font, so the estimate errs on the wide side.
inline double character_width(char32_t code) {
  if (code >= 0x1100) return font_size * (code >= 0x1F000 ? 1.3 : 1.05);
  if (code >= 0x80) return font_size * 0.72;
  const auto is_among = [&](std::string_view letters) {
    return letters.find(static_cast<char>(code)) != std::string_view::npos;
  };
  if (is_among(" fijlrtI.,:;'|!()[]-/")) return font_size * 0.38;
  if (is_among("mwMW@%")) return font_size;
  return font_size * ((code >= 'A' && code <= 'Z') || is_among("#&+<=>^~") ? 0.8 : 0.64);
}

inline double text_width(std::string_view text) {
  double width = 0;
  while (!text.empty()) width += character_width(take_printable(text).code);
  return width;
}

/// As much of `text` as fits in `room`, with an ellipsis for the rest.
inline std::string shortened(std::string_view text, double room) {
  if (text_width(text) <= room) return std::string(text);
  std::string start;
  for (room -= font_size; !text.empty();) {
    const Character character = take_printable(text);
    room -= character_width(character.code);
    if (room < 0) break;
    start += character.bytes;
  }
  return start + "\xE2\x80\xA6";
}

inline std::string xml_escaped(std::string_view text) {
  std::string xml;
  while (!text.empty()) {
    const auto [code, bytes] = take_printable(text);
    xml += code == '<' ? "&lt;" : code == '>' ? "&gt;" : code == '&' ? "&amp;" : code == '"' ? "&quot;" : bytes;
  }
  return xml;
}

inline double to_tenth(double pixels) { return std::round(pixels * 10) / 10; }

/// Formats a position as "x y", to a tenth of a pixel.
inline std::string coordinates(Pixel at) { return join({to_tenth(at.x), " ", to_tenth(at.y)}); }

/// Path data through the points. A single point is a line of no length, which a round cap shows as a dot.
inline std::string polyline(const std::vector<Pixel>& points) {
  std::string data;
  for (const Pixel& point : points) data += join({data.empty() ? "M" : "L", coordinates(point)});
  return points.size() == 1 ? data + "h0" : data;
}

inline std::string marker_path(Marker marker, Pixel at) {
  constexpr std::array shapes{"",
                              "m-3.5 0a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0",
                              "m-3-3h6v6h-6z",
                              "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z",
                              "m0-1.5l3-3 1.5 1.5-3 3 3 3-1.5 1.5-3-3-3 3-1.5-1.5 3-3-3-3 1.5-1.5z",
                              "m0-4l5 8h-10z",
                              "m0 4l-5-8h10z"};
  return marker == Marker::none ? "" : join({"M", coordinates(at), shapes[static_cast<std::size_t>(marker)]});
}

/// An SVG document. It has no ids, style sheet or script, so several can be pasted into one page.
class Canvas {
 public:
  Canvas(int width, int height, std::string_view title) {
    add({R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", width, R"(" height=")", height, R"(" viewBox="0 0 )",
         width, " ", height, R"(" role="img" font-family="Helvetica, Arial, sans-serif" font-size=")", font_size,
         R"(" fill="#222222" stroke-linecap="round" stroke-linejoin="round">)"});
    add({"<title>", xml_escaped(shortened(title, 4000)), "</title>"});
    add({R"(<rect width="100%" height="100%" fill="#ffffff"/>)"});
  }

  /// `role` becomes the element's class.
  void stroke(const char* role, const std::string& data, const Pen& pen, double opacity = 1) {
    if (data.empty()) return;
    add({R"(<path class=")", role, R"(" fill="none" stroke=")", pen.colour, R"(" stroke-width=")", pen.width,
         R"(" stroke-dasharray=")", pen.dashes, R"(" opacity=")", opacity, R"(" d=")", data, R"("/>)"});
  }

  void fill(const char* role, const std::string& data, const char* colour, double opacity = 1) {
    if (data.empty()) return;
    add({R"(<path class=")", role, R"(" fill=")", colour, R"(" opacity=")", opacity, R"(" d=")", data, R"("/>)"});
  }

  /// `at` is level with the middle of the letters; `anchor` is "start", "middle" or "end".
  void text(const char* role, Pixel at, const char* anchor, std::string_view words, std::string_view attributes = "") {
    if (words.empty()) return;
    add({R"(<text class=")", role, R"(" x=")", to_tenth(at.x), R"(" y=")", to_tenth(at.y) + 4, R"(" text-anchor=")",
         anchor, "\"", attributes.empty() ? "" : " ", attributes, ">", xml_escaped(words), "</text>"});
  }

  /// Draws a whole document with its top left at `corner`.
  void place(Pixel corner, const std::string& document) {
    add({R"-(<g transform="translate()-", coordinates(corner), R"-()">)-", document, "</g>"});
  }

  /// Until `end_clip`, only what is inside the rectangle shows.
  void begin_clip(Pixel corner, Pixel size) {
    add({R"(<svg x=")", corner.x, R"(" y=")", corner.y, R"(" width=")", size.x, R"(" height=")", size.y,
         R"(" viewBox=")", coordinates(corner), " ", coordinates(size), R"(" overflow="hidden">)"});
  }
  void end_clip() { add({"</svg>"}); }

  [[nodiscard]] std::string document() const { return text_ + "</svg>\n"; }

 private:
  void add(std::initializer_list<Phrase> line) { (text_ += join(line)) += '\n'; }

  std::string text_;
};

}  // namespace foldwise::detail::drawing

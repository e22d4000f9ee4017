// Blurs a smaller level of the bloom, and adds it to the next.

#ifdef FRAGMENT
uniform sampler2D smaller;
uniform sampler2D same;

vec3 tap(vec2 pixels) {
  return decode(smaller, screen + 0.7 * pixels / vec2(textureSize(smaller, 0)));
}

void main() {
  vec3 blurred = (tap(vec2(-1, -1)) + tap(vec2(1, -1)) + tap(vec2(-1, 1)) + tap(vec2(1, 1))) / 4.0;
  pixel = encode(decode(same, screen) + 0.85 * blurred);
}
#endif

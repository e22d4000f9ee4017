// Halves an image. The first halving keeps only what is bright.

#ifdef FRAGMENT
uniform sampler2D larger;
uniform float isFirst;

vec3 tap(vec2 pixels) {
  vec3 light = decode(larger, screen + pixels / vec2(textureSize(larger, 0)));
  return light * mix(1.0, smoothstep(0.1, 0.8, max(light.r, light.b)), isFirst);
}

void main() {
  vec3 corners = tap(vec2(-1, -1)) + tap(vec2(1, -1)) + tap(vec2(-1, 1)) + tap(vec2(1, 1));
  pixel = encode((corners + 2.0 * tap(vec2(0))) / 6.0);
}
#endif

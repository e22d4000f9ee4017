precision highp float;
precision highp int;
precision highp sampler2D;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 pixel;
#endif

// Light of any strength is stored in ten bits a channel, which needs no extension.
vec4 encode(vec3 light) {
  light = max(light, 0.0);
  return vec4(sqrt(light / (1.0 + light)), 1.0);
}

vec3 decode(sampler2D image, vec2 at) {
  vec3 stored = textureLod(image, at, 0.0).rgb;
  stored = min(stored * stored, 0.96);
  return stored / (1.0 - stored);
}

// Three numbers from 0 to 1 for each whole-numbered point.
vec3 random(vec3 point) {
  uvec3 v = uvec3(ivec3(point) + 0x100000) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint h = v.x ^ v.y ^ v.z;
  h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
  h = (h ^ (h >> 13)) * 0x297A2D39u;
  h ^= h >> 16;
  return vec3(uvec3(h, h >> 10, h >> 20) & 1023u) / 1024.0;
}

float noise(vec2 at) {
  vec3 cell = vec3(floor(at), 0.0);
  vec2 t = smoothstep(0.0, 1.0, fract(at));
  float below = mix(random(cell).x, random(cell + vec3(1, 0, 0)).x, t.x);
  float above = mix(random(cell + vec3(0, 1, 0)).x, random(cell + vec3(1, 1, 0)).x, t.x);
  return mix(below, above, t.y);
}

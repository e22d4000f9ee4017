// What buildings, land and lamps share: the sky's colours, the streets' light and the haze.

uniform vec3 eye;
uniform mat4 matrix;
uniform float time;
uniform float groundY;
uniform sampler2D streetMap;
uniform vec3 streetMapPlace; // west, north and side

const vec2 SUNSET = vec2(-0.97, 0.243);
const vec3 SODIUM = vec3(1.0, 0.4, 0.11);

vec3 skyColour(vec3 direction) {
  float up = max(direction.y, 0.0);
  float west = 0.5 + 0.5 * dot(normalize(direction.xz + 1e-6), SUNSET);
  float afterglow = pow(max(west, 0.0), 7.0);
  vec3 colour = vec3(0.001, 0.002, 0.009);
  colour += vec3(0.005, 0.02, 0.072) * exp(-up * 6.0) * (0.6 + 0.6 * west);
  colour += vec3(0.04, 0.022, 0.045) * exp(-up * 13.0) * (0.4 + 1.3 * afterglow);
  colour += vec3(0.6, 0.17, 0.02) * exp(-up * 30.0) * (0.06 + afterglow);
  return colour;
}

// The haze far away, at and below the horizon.
vec3 mistColour(vec3 ray) {
  return skyColour(vec3(ray.x, 0.045 + 0.8 * max(-ray.y, 0.0), ray.z)) * vec3(0.5, 0.58, 0.68);
}

vec2 streetLight(vec2 at, float blur) {
  return textureLod(streetMap, (at - streetMapPlace.xy) / streetMapPlace.z, blur).rg;
}

// Some districts burn sodium, and some a whiter lamp.
vec3 lampColour(vec2 at) {
  float white = smoothstep(0.55, 0.95, sin(at.x / 170.0 + 2.0 * sin(at.y / 260.0)) * sin(at.y / 140.0));
  return mix(SODIUM, vec3(0.35, 0.62, 0.85), white);
}

// The share of a point's light that reaches the eye. The haze thins with height.
float transmittance(vec3 point) {
  float height = max(0.5 * (point.y + eye.y) - groundY, 0.0);
  float depth = distance(point, eye) / 1500.0;
  return exp(-pow(depth, 1.5) * (0.3 + 1.1 * exp(-height / 130.0)));
}

vec3 throughHaze(vec3 light, vec3 point) {
  vec3 ray = normalize(point - eye);
  float overStreets = streetLight(mix(point.xz, eye.xz, 0.12), 7.0).r;
  vec3 lampGlow = vec3(1.05, 0.4, 0.2) * overStreets * exp(-max(point.y - groundY, 0.0) / 65.0);
  float clear = transmittance(point);
  return mix(mistColour(ray) + lampGlow * sqrt(clear), light, clear);
}

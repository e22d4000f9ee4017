// Street lamps and the beacons on towers, as points of light.

VARYING vec3 glow;

#ifdef VERTEX
layout(location = 0) in vec4 lamp; // x, y, z, and 1 for a beacon
uniform float screenHeight;

void main() {
  gl_Position = matrix * vec4(lamp.xyz, 1.0);
  float pulse = 0.75 + 0.25 * sin(2.0 * time + lamp.y);
  float sizePx = (3.2 + 0.2 * lamp.w) * screenHeight / max(gl_Position.w, 1.0);
  gl_PointSize = clamp(sizePx, 2.5, 0.02 * screenHeight);
  vec3 colour = mix(lampColour(lamp.xz) + 0.12, vec3(1.0, 0.03, 0.02) * pulse, lamp.w);
  glow = 9.0 * colour * transmittance(lamp.xyz) * min(sizePx / 2.5, 1.0);
}
#else
void main() {
  float reach = max(1.0 - 2.0 * distance(gl_PointCoord, vec2(0.5)), 0.0);
  pixel = encode(glow * reach * reach * reach);
}
#endif

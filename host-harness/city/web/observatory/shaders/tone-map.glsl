// From light to the screen's colours: bloom, vignette, a soft shoulder, and dither against banding.

#ifdef FRAGMENT
uniform sampler2D scene;
uniform sampler2D bloom;

void main() {
  vec3 light = decode(scene, screen) + 0.36 * decode(bloom, screen);
  light *= 1.0 - 0.8 * dot(screen - 0.5, screen - 0.5);
  vec3 shown = pow(1.0 - exp(-1.7 * light), vec3(1.0 / 2.0));
  pixel = vec4(shown + (random(vec3(gl_FragCoord.xy, 0.0)).x - 0.5) / 200.0, 1.0);
}
#endif

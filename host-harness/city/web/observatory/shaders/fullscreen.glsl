// One triangle over the whole target, behind everything else.

VARYING vec2 screen;

#ifdef VERTEX
void main() {
  screen = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * screen - 1.0, 1.0, 1.0);
}
#endif

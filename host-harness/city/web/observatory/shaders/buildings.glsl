// Walls and roofs. A band says how much of a quarter of a building is lit, and that share of its
// panes is drawn lit. Which panes they are, and their colour, is scenery.

VARYING vec4 place; // x, y, z, and from 0 to 1 along the wall
flat VARYING vec3 wall; // its normal's x and z and its length, or zeroes for a roof
flat VARYING vec4 building; // index, ground, height, and usage * 256 + seed
flat VARYING vec4 quarters;
flat VARYING vec2 marks; // how strongly its chunk is marked as evicted, and as a fallback

#ifdef VERTEX
layout(location = 0) in vec4 vertexPlace;
layout(location = 1) in vec3 vertexWall;
layout(location = 2) in vec4 vertexBuilding;
layout(location = 3) in vec2 chunkMarks;
uniform sampler2D bands;

void main() {
  place = vertexPlace;
  wall = vertexWall;
  building = vertexBuilding;
  marks = chunkMarks;
  int index = int(building.x), row = textureSize(bands, 0).x;
  quarters = texelFetch(bands, ivec2(index % row, index / row), 0);
  gl_Position = matrix * vec4(place.xyz, 1.0);
}
#else
uniform float floorH;

const int COMMERCIAL = 0, OFFICE = 1, RESIDENTIAL = 2;
// The band of a quarter whose windows are all lit.
const float FULL_BAND = 0.75;
const vec3 AMBER = vec3(1.0, 0.47, 0.15), IVORY = vec3(1.0, 0.76, 0.45), ICE = vec3(0.5, 0.78, 1.0);
const vec3 EVICTED = vec3(1.0, 0.015, 0.04), FALLBACK = vec3(0.3, 0.09, 1.0);

// Tints a marked chunk. It comes after the haze, so that a far one still shows.
vec3 marked(vec3 light, float glow) {
  float brightness = glow + 0.9 * dot(light, vec3(0.4, 0.5, 0.1));
  light = mix(light, EVICTED * brightness, min(marks.x / 0.8, 1.0));
  return mix(light, FALLBACK * 1.6 * brightness, min(marks.y / 0.8, 1.0));
}

// How much of a pixel of this width lies on panes that fill `size` of each cell.
vec2 onPane(vec2 at, vec2 size, vec2 width) {
  vec2 high = at - 0.5 * (1.0 - size) + 0.5 * width, low = high - width;
  return ((floor(high) - floor(low)) * size + min(fract(high), size) - min(fract(low), size)) / width;
}

vec3 neon(float pick) {
  if (pick < 0.35) return vec3(1.0, 0.1, 0.32);
  return pick < 0.7 ? vec3(0.08, 0.7, 1.0) : vec3(1.0, 0.5, 0.12);
}

vec3 facade(vec2 grid, vec2 cells, vec2 width, bool isGlass, int usage, vec3 style) {
  vec2 cell = floor(grid);
  float side = building.x * 7.0 + floor(wall.x * 3.0 + wall.y * 11.0);
  float share = quarters[clamp(int(4.0 * (cell.y + 0.5) / cells.y), 0, 3)] / FULL_BAND;

  // Offices are lit by the room and by the floor, and homes by the window.
  vec3 storey = random(vec3(building.x, cell.y, -1.0));
  float roomWidth = isGlass ? 2.0 + floor(7.0 * storey.x) : 1.0;
  vec3 room = random(vec3(floor(cell.x / roomWidth + storey.z), cell.y, side));
  vec3 pane = random(vec3(cell, side + 3.0));
  float strength = 0.05 + 2.4 * pow(isGlass ? mix(room.y, storey.y, 0.45) : room.y, 3.6);
  float lit = step(room.x + 0.001, share) * strength * (0.6 + 0.7 * pane.x);

  float coolness = (usage == RESIDENTIAL ? 0.0 : usage == OFFICE ? 0.3 : 0.1) + 0.75 * style.y;
  vec3 tint = mix(AMBER, IVORY, smoothstep(0.0, 0.7, coolness + 0.5 * (room.z - 0.5)));
  tint = mix(tint, ICE, smoothstep(0.68, 0.9, coolness + 0.3 * (room.z - 0.5)));

  // Panes smaller than a pixel blend into their mean.
  float blended = smoothstep(0.7, 2.0, max(width.x / roomWidth, width.y));
  float ceilingLamp = mix(0.55 + 0.9 * fract(grid.y), 1.0, min(3.0 * width.y, 1.0));
  return tint * mix(lit * ceilingLamp, 0.5 * share, blended);
}

void main() {
  int usage = int(building.w) >> 8;
  vec3 style = random(vec3(building.x, building.w, -2.0));
  float heightM = max(building.z, 0.1), aboveM = place.y - building.y;
  bool isGlass = usage == OFFICE || heightM > 70.0;
  vec2 cells = max(round(vec2(wall.z / (isGlass ? 2.0 + style.x : 2.8 + style.x), heightM / floorH)), 1.0);
  vec2 grid = vec2(place.w, aboveM / heightM) * cells;
  vec2 width = max(fwidth(grid), 1e-3);

  if (wall.z == 0.0) {
    vec3 roof = vec3(0.003, 0.006, 0.015) * (0.55 + 0.9 * style.z);
    roof += SODIUM * 0.02 * streetLight(place.xz, 4.0).r * exp(-heightM / 40.0);
    pixel = encode(marked(throughHaze(roof, place.xyz), 0.22));
    return;
  }

  vec3 normal = vec3(wall.x, 0.0, wall.y), ray = normalize(place.xyz - eye);
  float skyward = 0.35 + 0.65 * smoothstep(0.0, 70.0, aboveM);
  vec3 light = skyColour(normal + vec3(0.0, 0.1, 0.0)) * (0.07 + 0.09 * style.z) * skyward;
  vec2 lamps = streetLight(place.xz + 4.0 * wall.xy, 1.0 + aboveM / 12.0);
  light += lampColour(place.xz) * (0.3 * lamps.r + 0.12 * lamps.g) * exp(-abs(place.y - groundY) / 8.0);

  vec2 paneSize = isGlass ? vec2(0.72 + 0.24 * style.z, 0.42 + 0.24 * style.x) : vec2(0.42 + 0.25 * style.z, 0.42);
  vec2 coverage = onPane(grid, paneSize, width);
  float glass = coverage.x * coverage.y * step(0.0, aboveM) * step(1.8, wall.z);
  vec3 mirrored = reflect(ray, normal);
  float glancing = 0.1 + 0.5 * pow(1.0 - min(abs(dot(ray, normal)), 1.0), 3.0);
  vec3 reflection = skyColour(vec3(mirrored.x, 0.05 + abs(mirrored.y), mirrored.z)) * glancing * skyward;
  light += glass * (facade(grid, cells, width, isGlass, usage, style) + (isGlass ? 1.6 : 0.5) * reflection);

  // Signs and crowns burn by their quarter's band, so a building without bands has none.
  vec3 shop = random(vec3(building.x, floor(wall.x * 3.0), floor(wall.y * 3.0) - 9.0));
  if (usage == COMMERCIAL && shop.x < 0.3 && wall.z > 6.0 && heightM < 70.0) {
    float upright = step(grid.x, 0.55) * step(0.3 * cells.y, grid.y) * step(grid.y, 0.9 * cells.y);
    light += neon(shop.y) * 3.0 * quarters.y * upright * onPane(grid, vec2(0.8), width).y;
  }
  if (heightM > 90.0 && style.z < 0.7) {
    float belowM = max(heightM - aboveM, 0.0);
    vec3 crown = style.x < 0.55 ? ICE : mix(neon(style.y), IVORY, 0.25);
    light += crown * quarters.w * (3.5 * exp(-belowM / 0.9) + 0.3 * exp(-belowM / 9.0));
  }
  pixel = encode(marked(throughHaze(light, place.xyz), 0.05));
}
#endif

// The ground and the sky.

#ifdef FRAGMENT
uniform mat3 rays;
uniform float screenHeight;

const vec3 MOON = vec3(-0.7969, 0.15, -0.5852);

float clouds(vec2 at) {
  return 0.53 * noise(at) + 0.27 * noise(2.1 * at + 5.0) + 0.13 * noise(4.7 * at) + 0.07 * noise(11.0 * at);
}

float stars(vec3 ray, float pixelAngle) {
  vec3 cell = floor(ray * 90.0);
  vec3 jitter = random(cell);
  float miss = distance(ray, normalize(cell + 0.3 + 0.4 * jitter)) / pixelAngle;
  return exp(-miss * miss * 1.6) * pow(random(cell + 500.0).x, 40.0) * min(1e-6 / (pixelAngle * pixelAngle), 1.0);
}

vec3 moon(vec3 ray, float pixelAngle) {
  const float RADIUS = 0.012;
  float miss = distance(ray, MOON);
  float shadow = distance(ray, normalize(MOON + RADIUS * vec3(0.22, 0.3, -0.3)));
  float disc = 1.0 - smoothstep(RADIUS - pixelAngle, RADIUS + pixelAngle, miss);
  float crescent = smoothstep(0.95 * RADIUS, 1.25 * RADIUS, shadow);
  return vec3(1.0, 0.92, 0.8) * disc * (0.012 + 3.0 * crescent) + vec3(0.012, 0.016, 0.03) * exp(-miss * 16.0);
}

vec3 sky(vec3 ray) {
  float pixelAngle = 2.0 * length(rays[1]) / screenHeight;
  vec3 colour = skyColour(ray) + moon(ray, pixelAngle);
  colour += vec3(0.7, 0.8, 1.0) * stars(ray, pixelAngle) * smoothstep(0.05, 0.3, ray.y);

  vec2 overhead = ray.xz / (ray.y + 0.07) * vec2(0.9, 0.45) + 0.004 * time;
  float thickness = clouds(overhead);
  float cover = smoothstep(0.47, 0.75, thickness) * smoothstep(0.01, 0.07, ray.y);
  float sunward = clamp(0.4 + 5.0 * (thickness - clouds(overhead + 0.22 * SUNSET)), 0.0, 1.0);
  vec3 underside = skyColour(vec3(ray.x, 0.27 * ray.y, ray.z)) * vec3(1.1, 0.85, 0.8);
  return mix(colour, mix(0.5 * colour, underside, sunward), 0.85 * cover);
}

// Ranges of hills, each paler than the one before it.
vec3 hills(vec3 colour, vec3 ray) {
  vec2 compass = normalize(ray.xz + 1e-6);
  vec3 haze = mistColour(ray);
  for (float range = 0.0; range < 2.0; range++) {
    float crest = (0.05 - 0.024 * range) * (clouds(compass * (5.0 + 3.0 * range) + 9.0 * range) - 0.15);
    vec3 slope = mix(haze, haze * vec3(0.4, 0.55, 0.8) * (1.0 - 0.25 * range), smoothstep(0.0, 0.016, ray.y));
    colour = mix(slope, colour, smoothstep(crest - 0.0007, crest + 0.0007, ray.y));
  }
  return colour;
}

vec3 ground(vec3 ray) {
  vec3 point = eye + ray * min((eye.y - groundY) / -ray.y, 1e5);
  float blur = max(log2(distance(point, eye) / 500.0), 0.0);
  vec2 light = streetLight(point.xz, blur);
  vec3 colour = vec3(0.002, 0.004, 0.011) + lampColour(point.xz) * (1.7 * pow(light.r, 3.0) + 0.07 * light.r + 0.025 * light.g);
  // Wet asphalt draws each lamp out towards the eye.
  vec2 reach = 7.0 * ray.xz / max(-ray.y, 0.2);
  float sheen = 0.0;
  for (float part = 0.15; part < 1.0; part += 0.15) {
    sheen += pow(streetLight(point.xz + part * reach, blur).r, 4.0) * (1.2 - part);
  }
  colour += lampColour(point.xz) * sheen * (0.4 + 1.2 * noise(point.xz * 0.6));
  // Banks of mist lie where there are no streets.
  float banks = smoothstep(0.3, 0.8, clouds(point.xz / 520.0 + 0.01 * time));
  float wild = 1.0 - smoothstep(0.0, 0.12, streetLight(point.xz, 6.0).g);
  colour += 1.5 * banks * wild * mistColour(ray);
  return throughHaze(colour, point);
}

void main() {
  vec3 ray = normalize(rays * vec3(2.0 * screen - 1.0, 1.0));
  if (ray.y < 0.0 && eye.y > groundY) {
    pixel = encode(ground(ray));
  } else {
    vec3 colour = sky(vec3(ray.x, abs(ray.y), ray.z));
    pixel = encode(ray.y < 0.05 ? hills(colour, ray) : colour);
  }
}
#endif

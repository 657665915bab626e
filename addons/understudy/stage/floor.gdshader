// A grid of one-metre squares, against which a sliding foot shows.
shader_type spatial;

uniform vec3 ground_colour : source_color = vec3(0.25, 0.28, 0.34);
uniform vec3 line_colour : source_color = vec3(0.36, 0.40, 0.47);

varying vec2 metres;

void vertex() {
	metres = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 pixels_to_line = abs(fract(metres - 0.5) - 0.5) / fwidth(metres);
	float line = 1.0 - min(min(pixels_to_line.x, pixels_to_line.y), 1.0);
	float spotlight = 1.0 - smoothstep(3.0, 16.0, length(metres));
	ALBEDO = mix(ground_colour, line_colour, line * spotlight) * mix(0.55, 1.0, spotlight);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

extends Control
## A bar of four lamps, centred on this control. Each flashes on its beat and fades.

const BEATS_PER_BAR := 4
const SPACING := 52.0
const RADIUS := 12.0
const UNLIT := Color(0.1, 0.11, 0.14)
const LIT := Color(1.0, 0.72, 0.3)

## Beats since the dance began, with the fraction of the present one.
var beat := 0.0:
	set(value):
		beat = value
		queue_redraw()


func _draw() -> void:
	for lamp in BEATS_PER_BAR:
		var glow := 1.0 - 0.7 * fmod(beat, 1.0) if lamp == int(beat) % BEATS_PER_BAR else 0.0
		var centre := Vector2((lamp - (BEATS_PER_BAR - 1) / 2.0) * SPACING, 0.0)
		draw_circle(centre, RADIUS * (1.0 + 0.4 * glow), UNLIT.lerp(LIT, glow), true, -1.0, true)

# Godot 3's own clamp, min and max have single precision.

const LARGEST = 1e15  # the size at which the service's numbers are cut off


static func within(value, low, high):
	return low if value < low else (high if value > high else value)


static func larger(one, other):
	return other if other > one else one


static func smaller(one, other):
	return other if other < one else one


static func sigmoid(value):
	return 1.0 / (1.0 + exp(within(-value, -700.0, 700.0)))


static func logit(rate):
	return log(rate / (1.0 - rate))


static func arsinh(value):
	return sign(value) * log(abs(value) + sqrt(value * value + 1.0))


static func sum(values):
	var total = 0.0
	for value in values:
		total += value
	return total


static func scaled_to(total, values):
	var factor = total / sum(values)
	var scaled = []
	for value in values:
		scaled.append(value * factor)
	return scaled


# The index of the nearest value, from the first to the last of `reach`.
static func nearest(values, wanted, reach):
	var best = int(reach[0])
	for index in range(best, int(reach[1]) + 1):
		if abs(values[index] - wanted) < abs(values[best] - wanted):
			best = index
	return best


static func is_number(value):
	return value is float or value is int


# An input as a twin reads it, or null.
static func finite(value):
	return float(value) if (value is float or value is int or value is bool) and abs(float(value)) < INF else null

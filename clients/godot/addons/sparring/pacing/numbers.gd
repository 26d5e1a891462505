# Numbers from a game loop, which may be anything.


# Cut off at these ends. Null for what is not a number.
static func number_in(given, low, high):
	if not (given is float or given is int or given is bool):
		return null
	var number = float(given)
	return null if is_nan(number) else (low if number < low else (high if number > high else number))


static func number_or(otherwise, given, low, high):
	var number = number_in(given, low, high)
	return otherwise if number == null else number

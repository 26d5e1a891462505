# The player's group in a ladder's experiment, and that group's own ladder. Ladders here are as in their file.

const DIGITS = 6  # hexadecimal ones in a player's ticket
const TICKETS = 1 << (4 * DIGITS)


static func groups_of(ladder):
	return ladder["experiment"]["groups"] if ladder.has("experiment") else []


# Null unless the ladder has an experiment with such a group.
static func find_group(ladder, label):
	for group in groups_of(ladder):
		if label is String and group["label"] == label:
			return group
	return null


# As the server would, for a newcomer of this name.
static func draw_group(ladder, player):
	var digest = ("%s/%s" % [ladder["experiment"]["name"], player]).sha256_text()
	var ticket = ("0x" + digest.substr(0, DIGITS)).hex_to_int()
	for group in groups_of(ladder):
		if ticket < group["limit"]:
			return group
	return null


# With the group's changes, among which null removes a field.
static func ladder_of(ladder, group):
	var own = ladder.duplicate()
	for field in group["changes"]:
		own[field] = group["changes"][field]
		if own[field] == null:
			own.erase(field)
	own.erase("experiment")
	return own

"""What a column's heading says about its cells."""

from fcakit.core.inputs.headings import heading_rule

_NAME = r"\b(names?|title|objects?|bezeichnung|nom|имя|название)$"
_IDENTIFIER = r"(\b(ids?|key|uuid|guid|nr|tid|rownames|номер|no|number)|#|^index)$|^(id|unnamed) "

says_name, says_identifier = heading_rule(_NAME), heading_rule(_IDENTIFIER)
says_label = heading_rule(f"{_NAME}|{_IDENTIFIER}")
says_code = heading_rule(r"\b(zip|zipcode|postcode|plz|code|phone|type|class|category|cluster)$")
says_owner = heading_rule(r"^(transaction|order|invoice|receipt|customer|client|member|user)$")
says_contact = heading_rule(r"\b((tele)?phone|ssn|iban)$")
says_pieces = heading_rule(r"^(quantity|qty|units)( sold| ordered)?$")
says_list = heading_rule(r"\b(items|tags|genres|products|keywords|attributes|ingredients)$")
says_date = heading_rule(  # but not "sales to date"
    r"^(?!.*\bto\b).*\b(date|dob|birthdate|birthday|timestamp|datum|fecha|дата)\b"
)
says_quantity = heading_rule(
    r"\b(age|price|cost|income|salary|weight|height|length|width|size|score|amount|count|total"
    r"|value|rating|population|area|duration|rate|quantity|qty)\b"
)

"""Orders with personal columns, whose total is the shop's."""

NAMES = ("Zelda Quartermain", "Ignatius Blackwood", "Philippa Vandersloot", "Barnaby Thistlewood")
PRODUCT = "Quincejam"
SECRETS = (*(name.split()[1] for name in NAMES), "zelda@example.com")


def orders(first_amount=1000):
    sold = [(PRODUCT, first_amount), ("Tea", 9000), ("Soup", 14000), ("Tea", 7000)]
    rows = (
        f"{name},{name.split()[0].lower()}@example.com,{product},{amount}\n"
        for name, (product, amount) in zip(NAMES, sold, strict=True)
    )
    return "customer_name,email,product,amount\n" + "".join(rows)


def leaked(text):
    return [secret for secret in SECRETS if secret.lower() in text.lower()]

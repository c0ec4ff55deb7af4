"""The signs, words and codes by which people name a currency."""

# Every currency that a sign can stand for. The first is the one that is written with it.
SIGNS: dict[str, tuple[str, ...]] = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"),
    "€": ("EUR",),
    "£": ("GBP", "EGP"),
    "¥": ("JPY", "CNY"),
    "₹": ("INR",),
    "₩": ("KRW",),
    "₪": ("ILS",),
    "₺": ("TRY",),
    "₦": ("NGN",),
    "₴": ("UAH",),
    "₽": ("RUB",),
    "₱": ("PHP",),
    "₫": ("VND",),
    "฿": ("THB",),
}
WORDS: dict[str, tuple[str, ...]] = {
    "us$": ("USD",),
    "ca$": ("CAD",),
    "c$": ("CAD",),
    "au$": ("AUD",),
    "a$": ("AUD",),
    "nz$": ("NZD",),
    "hk$": ("HKD",),
    "s$": ("SGD",),
    "r$": ("BRL",),
    "kr": ("SEK", "NOK", "DKK", "ISK"),
    "zł": ("PLN",),
    "kč": ("CZK",),
    "dollar": SIGNS["$"],
    "dollars": SIGNS["$"],
    "euro": ("EUR",),
    "euros": ("EUR",),
    "pound": SIGNS["£"],
    "pounds": SIGNS["£"],
    "yen": ("JPY",),
    **dict.fromkeys(("rs", "rs.", "₨", "rupee", "rupees"), ("INR", "PKR", "LKR", "NPR")),
    **dict.fromkeys(("fr", "fr.", "sfr", "sfr.", "franc", "francs"), ("CHF",)),
    **dict.fromkeys(("руб", "руб.", "р."), ("RUB",)),
    **dict.fromkeys(("元", "圆", "rmb", "yuan"), ("CNY", "TWD", "HKD")),
    **dict.fromkeys(('ש"ח', "ש״ח", "nis"), ("ILS",)),
    "kr.": ("DKK", "SEK", "NOK", "ISK"),
    "円": ("JPY",),
    "원": ("KRW",),
    "грн": ("UAH",),
    "лв": ("BGN",),
    "лв.": ("BGN",),
    "บาท": ("THB",),
    "đ": ("VND",),
    "nt$": ("TWD",),
    "mx$": ("MXN",),
    "د.إ": ("AED",),
    "ر.س": ("SAR",),
}
# In prose these mean something else as often as not, as in "R2" or "300 ft". So there they
# count only in their own currency.
LOCAL: dict[str, tuple[str, ...]] = {
    "r": ("ZAR",),
    "rm": ("MYR",),
    "rp": ("IDR",),
    "rp.": ("IDR",),
    "ft": ("HUF",),
    "tl": ("TRY",),
    "lei": ("RON",),
    "ksh": ("KES",),
    "tk": ("BDT",),
    "s/": ("PEN",),
}
MARKS = SIGNS | WORDS | LOCAL
CODES = {code for codes in MARKS.values() for code in codes} | {
    *("AED", "BDT", "BGN", "BHD", "CHF", "GHS", "HUF", "IDR", "JOD", "KES", "KWD", "MAD"),
    *("MYR", "PEN", "QAR", "RON", "RSD", "SAR", "ZAR"),
}
SIGN_OF = {codes[0]: sign for sign, codes in SIGNS.items()}


def is_currency(mark: str) -> bool:
    """Whether this is a currency's sign, name or code, such as `€`, `kr` or `CHF`."""
    return mark.lower() in MARKS or mark in CODES

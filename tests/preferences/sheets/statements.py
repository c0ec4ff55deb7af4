"""One quarter of a small studio, laid out as different programs and people lay it out."""

# Month, cash, cost and revenue.
QUARTER = [
    ("2027-01", 562_000, 88_000, 30_000),
    ("2027-02", 504_600, 89_500, 32_100),
    ("2027-03", 447_950, 91_000, 34_350),
]
WITHOUT_CASH = [(month, None, cost, revenue) for month, _, cost, revenue in QUARTER]

PLAIN = [("Month", "Cash", "Cost", "Revenue"), *QUARTER]

BY_HAND = [
    ("Studio: profit and loss",),
    (),
    ("", "Jan 2027", "Feb 2027", "Mar 2027", "Total"),
    ("Revenue",),
    ("Subscriptions", 24_000, 25_100, 27_350, 76_450),
    ("Workshops", 6_000, 7_000, 7_000, 20_000),
    ("Total revenue", 30_000, 32_100, 34_350, 96_450),
    (),
    ("Costs",),
    ("Salaries", -70_000, -70_000, -71_000, -211_000),
    ("Rent", -12_000, -12_000, -12_000, -36_000),
    ("Sales and marketing", -6_000, -7_500, -8_000, -21_500),
    ("Total costs", -88_000, -89_500, -91_000, -268_500),
    ("Net profit", -58_000, -57_400, -56_650, -172_050),
    ("Opening cash", 620_000, 562_000, 504_600),
    ("Closing cash", 562_000, 504_600, 447_950),
]

# The latest month comes first, and a section is headed "Less …" or "Plus …".
LIKE_XERO = [
    ("Profit and Loss",),
    ("Studio Ltd",),
    ("For the month ended 31 March 2027",),
    (),
    ("Account", "Mar 2027", "Feb 2027", "Jan 2027", "YTD"),
    ("Trading Income",),
    ("Sales", "34,000.00", "32,000.00", "30,000.00", "96,000.00"),
    ("Total Trading Income", "34,000.00", "32,000.00", "30,000.00", "96,000.00"),
    ("Less Cost of Sales",),
    ("Hosting", "4,000.00", "3,500.00", "3,000.00", "10,500.00"),
    ("Total Cost of Sales", "4,000.00", "3,500.00", "3,000.00", "10,500.00"),
    ("Gross Profit", "30,000.00", "28,500.00", "27,000.00", "85,500.00"),
    ("Plus Other Income",),
    ("Interest Income", "350.00", "100.00", "-", "450.00"),
    ("Total Other Income", "350.00", "100.00", "-", "450.00"),
    ("Less Operating Expenses",),
    ("Bank Fees", "100.00", "100.00", "100.00", "300.00"),
    ("Realised Currency Gains", "(100.00)", "-", "-", "(100.00)"),
    ("Wages and Salaries", "87,000.00", "85,900.00", "84,900.00", "257,800.00"),
    ("Total Operating Expenses", "87,000.00", "86,000.00", "85,000.00", "258,000.00"),
    ("Net Profit", "(56,650.00)", "(57,400.00)", "(58,000.00)", "(172,050.00)"),
]

# Accounts nest, a parent has postings of its own, and the last month is not over.
LIKE_QUICKBOOKS = [
    ("Studio Inc.",),
    ("Profit and Loss",),
    ("January 1 - April 12, 2027",),
    (),
    ("", "Jan 2027", "Feb 2027", "Mar 2027", "Apr 1-12, 2027", "Total"),
    ("Income",),
    ("   4000 Services", "31,000.00", "32,100.00", "34,350.00", "9,000.00", "106,450.00"),
    ("   Discounts given", "-1,000.00", "", "", "", "-1,000.00"),
    ("Total Income", "$30,000.00", "$32,100.00", "$34,350.00", "$9,000.00", "$105,450.00"),
    ("Cost of Goods Sold",),
    ("   Cost of Goods Sold", "3,000.00", "3,500.00", "4,000.00", "", "10,500.00"),
    ("Total Cost of Goods Sold", "$3,000.00", "$3,500.00", "$4,000.00", "$0.00", "$10,500.00"),
    ("Gross Profit", "$27,000.00", "$28,600.00", "$30,350.00", "$9,000.00", "$94,950.00"),
    ("Expenses",),
    ("   Payroll", "1,000.00", "", "", "", "1,000.00"),
    ("      Wages", "70,000.00", "72,000.00", "72,000.00", "", "214,000.00"),
    ("   Total Payroll", "$71,000.00", "$72,000.00", "$72,000.00", "$0.00", "$215,000.00"),
    ("   Sales",),
    ("      Trade shows", "14,000.00", "14,000.00", "14,000.00", "", "42,000.00"),
    ("   Total Sales", "$14,000.00", "$14,000.00", "$14,000.00", "$0.00", "$42,000.00"),
    ("Total Expenses", "$85,000.00", "$86,000.00", "$86,000.00", "$0.00", "$257,000.00"),
    ("Net Operating Income", "-$58,000.00", "-$57,400.00", "-$55,650.00", "$9,000.00", ""),
    ("Other Expenses",),
    ("   Penalties", "", "", "1,000.00", "", "1,000.00"),
    ("Total Other Expenses", "$0.00", "$0.00", "$1,000.00", "$0.00", "$1,000.00"),
    ("Net Other Income", "$0.00", "$0.00", "-$1,000.00", "$0.00", "-$1,000.00"),
    ("Net Income", "-$58,000.00", "-$57,400.00", "-$56,650.00", "$9,000.00", "-$163,050.00"),
    (),
    ("Monday, Apr 12, 2027 09:14:02 AM GMT-7 - Accrual Basis",),
]

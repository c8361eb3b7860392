"""Files as survey tools and shops export them."""

import gc

import pytest

import fcakit


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments, **options):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        context = fcakit.read(tmp_path / "data.csv", *arguments, **options)
        return {name: set(context.intent(name)) for name in context.objects}

    return read


def test_questions_above_their_options(read):
    text = """Respondent ID,Sex,Pets,,Age
,Response,Dog,Cat,Open-Ended Response
71,male,Dog,,30
85,female,Dog,Cat,
92,female,,,
"""
    assert read(text) == {
        "71": {"Sex=male", "Pets: Dog", "Age=30"},
        "85": {"Sex=female", "Pets: Dog", "Pets: Cat"},
        "92": {"Sex=female"},
    }


def test_questions_and_ids_below_the_header(read):
    text = """ResponseId,Q1,Q2
Response ID,Do you smoke?,Your town
"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"
R_1,Yes,Bonn
R_2,No,Bonn
"""
    assert read(text) == {"R_1": {"Q1", "Q2=Bonn"}, "R_2": {"Q2=Bonn"}}


SALES = [(7, "tea"), (7, "jam"), (7, "tea"), (9, "jam"), (7, "jam"), (12, "egg")]
BOUGHT = {"7": {"tea", "jam"}, "9": {"jam"}, "12": {"egg"}}


def sales(header, line):
    return header + "".join("\n" + line.format(*sale, code=ord(sale[1][0])) for sale in SALES)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Transaction,Item", "{},{}"),
        ("order_id,product,quantity", "{},{},2"),
        ("Product Name,Order ID", "{1},{0}"),
        ("Member_number,Date,itemDescription", "{},2024-01-31,{}"),
        ("InvoiceNo,StockCode,Description,UnitPrice,Country", "{},{code},{},1.5,UK"),
        ("userId,movieId,rating", "{},{},4.5"),
        ("verb,object", "{},{}"),
        ("object,attribute,remark", "{},{},seen"),
    ],
)
def test_sales_are_gathered_by_basket(read, header, line):
    assert read(sales(header, line)) == BOUGHT
    assert len(read(sales(header, line), "table")) == len(SALES)


def test_the_columns_of_pairs_can_be_named(read):
    text = sales("shelf,what,who", "top,{1},{0}")
    assert read(text, "pairs", scales={"who": "names", "what": "nominal"}) == BOUGHT
    assert read(text, "pairs", scales={"who": "names"}) == BOUGHT
    with pytest.raises(fcakit.InputError, match="one column may be scaled as names"):
        read(text, "pairs", scales={"who": "ordinal"})
    with pytest.raises(fcakit.InputError, match="one column may be scaled as names"):
        read(text, "pairs", scales={"*": "ignore", "who": "auto", "what": "auto"})


@pytest.mark.parametrize(
    "text",
    [
        "order,description,legs\nrodents,small,4\nrodents,small,4\nbats,small,2\n",
        "page,order,product\nA,1,0\nB,1,0\nC,0,1\n",
        "customer,product,sex\n1,tea,f\n1,jam,f\n2,tea,m\n",
        "sex,smokes\nm,often\nf,never\nm,never\nf,often\nf,never\n",
        "sex,smokes\nm,often\nm,never\nf,often\nf,never\n",
        "sex,name\nf,Ann\nf,Eve\nm,Bob\nm,Tom\n",
        "town,pet\nBonn,cat\nUlm,dog\nBonn,dog\nKiel,cat\n",
    ],
)
def test_tables_that_only_resemble_pairs(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_a_third_column_gives_the_value(read):
    header = "object,attribute,value\n"
    assert read(header + "P,a,1\nP,b,0\nQ,a,0\n") == {"P": {"a"}, "Q": set()}
    assert read(header + "P,a,red\nP,b,\nQ,a,blue\n") == {"P": {"a=red"}, "Q": {"a=blue"}}


def test_a_fault_leaves_the_garbage_collector_on(read):
    with pytest.raises(fcakit.InputError):
        read("")
    assert gc.isenabled()


def test_sales_are_named_in_words_and_leave_out_returns(read):
    text = "Invoice,StockCode,Description,Qty\n7,85A,tea,2\n7,12B,jam,1\n9,85A,tea,1\n"
    text += "9,12B,jam,0\nC7,85A,tea,-2\n"
    assert read(text) == {"7": {"tea", "jam"}, "9": {"tea"}}
    assert read(text, rows="1-")["C7"] == {"tea"}


STATEMENT = "kind,party,amount\nfee,bank,- $5.00\npay,Ann,+ $70.50\nfee,bank,- $2.00\n"


@pytest.mark.parametrize(
    "text",
    [
        STATEMENT,
        STATEMENT + "Account Total,,$9.99\n",
        STATEMENT.replace("amount", "amount,memo").replace("5.00", "5.00,"),
        "kind;party;amount\nfee;bank;-5,00\npay;Ann;70,50;\nfee;bank;-2,00\n",
        STATEMENT + "Source: the bank,,\n",
        "What,,Money\n" + STATEMENT.replace("amount\n", "amount\n,,USD\n"),
    ],
)
def test_a_statement_has_only_its_entries(read, text):
    found = read(text, scales={"amount": "ordinal:0", "party": "ignore"})
    assert list(found.values()) == [{"kind=fee"}, {"kind=pay", "amount≥0"}, {"kind=fee"}]


def test_a_footer_that_is_not_recognised_gets_advice(read):
    with pytest.raises(fcakit.InputError, match=r"line 5: .* --rows"):
        read(STATEMENT + "printed,today\n")


def test_decimal_commas_do_not_separate(read):
    text = "fee;bank;-5,00;EUR\npay;Ann;70,50;EUR;\nfee;bank;-2,00;EUR\nfee;bank;-1,25;EUR\n"
    assert "column 3≥0" in read(text, scales={"column 3": "ordinal:0"})["1"]


def test_a_sale_without_a_name_keeps_its_item(read):
    text = "Invoice,StockCode,Description\n7,85A,tea\n7,12B,\n8,,\n9,12B,jam\n9,40C,\n9,,nuts\n"
    assert read(text) == {"7": {"tea", "jam"}, "8": set(), "9": {"jam", "40C", "nuts"}}


def test_only_quantities_beside_sales_make_returns(read):
    assert read("student,units\na,0\na,3\nb,0\n", "pairs") == {"a": {"0", "3"}, "b": {"0"}}
    outflows = "order_id,product,qty\n1,tea,-1\n1,jam,-2\n2,tea,-1\n"
    assert read(outflows) == {"1": {"tea", "jam"}, "2": {"tea"}}


def test_a_name_that_ends_in_sum_is_no_total(read):
    assert "dim sum" in read("dish,origin,price\npizza,Italy,9\nsushi,Japan,12\ndim sum,,8\n")

"""What personal values and their columns' names look like, in English and Korean."""

EMAIL = r"[\wÀ-ɏ][\wÀ-ɏ.%+'-]*@[\wÀ-ɏ-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
PHONE = (
    r"\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){7,12}|\(\d{2,4}\) ?\d{3,4}[-. ]\d{4}"
    r"|0\d{1,3}[-. )]\d{3,4}[-. ]\d{4}|(?:1-)?\d{3}[-.]\d{3}[-.]\d{4}|01[016789]\d{7,8}"
    r"|07\d{3} \d{3} ?\d{3}|0[1-9](?: \d\d){4}"
)
NATIONAL = r"\d\d(?:0[1-9]|1[012])[0-3]\d-[1-8][\d*]{6}|\d{3}-\d\d-\d{4}"
CARD = r"[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}"
BY_KIND = {"email": EMAIL, "national": NATIONAL, "card": CARD, "phone": PHONE}
BARE_NATIONAL = r"(?:[02-9]\d|1[0-4])(?:0[1-9]|1[012])(?:0[1-9]|[12]\d|3[01])[1-6]\d{6}"
"""A resident number without its dash. Times in milliseconds start with 15 to 19."""
STREET = (
    r"\b\d+[A-Za-z]?,? (?:[A-Z\d][\w.'-]* ){1,3}(?i:st|street|rd|road|ave|avenue|blvd|boulevard|lane|ln"
    r"|dr|drive|way|court|ct|place|terrace|close)(?:\.?$|\.?,|\.? (?:#|Apt|Suite|Unit))"
    r"|[가-힣][시군구읍면] [가-힣\d]+[로길동리] ?\d"
)

# Headings are matched in lower case, with single spaces between their words.
HEADINGS = {
    "email": r"\be ?mail( address)?( \d)?$|이메일( ?주소)?$|메일 ?주소|전자 ?우편",
    "national": r"\b(ssn|social security|national (id|insurance)|passport|resident registration|rrn)\b"
    r"|(주민 ?(등록)?|외국인 ?등록|여권|면허) ?번호",
    "card": r"\b((card|cc|bank account) (number|no|num)|credit card|iban|bank account)$|카드 ?번호|계좌( ?번호)?$",
    "phone": r"\b((tele|cell|mobile)?phone|tel|mobile|fax)( (number|no|num|\d))?$|\bcontact (number|no)$"
    r"|전화( ?번호)?$|연락처|(휴대|핸드)폰( ?번호)?$|^(h ?p|cell|mob|whatsapp)( no| number)?$",
    "private": r"\bip( address)?$|아이피",
}
BIRTH_HEADING = r"\b(dob|d o b|date of birth|birth ?(date|day))$|생년 ?월일|생일$|출생일"
ADDRESS_HEADING = r"\b(address|addr|street)( ?(line)? ?\d)?$|주소( ?\d|지)?$|거주지|배송지"
CODE_HEADING = r"\b(order|invoice|barcode|ean|gtin|isbn|sku|tracking)\b|주문|송장|바코드|전표|법인"
_ROLE = (
    "customer|client|employee|staff|member|user|patient|student|trainee|teacher|trainer|instructor|manager|owner"
    "|contact|buyer|recipient|sender|agent|rep|representative|sales ?person|person|people|author|driver|guest"
    "|applicant|candidate|passenger|doctor|assignee|supervisor|respondent|holder|donor|player"
    "|attendee|participant|payee|payer|beneficiary|tenant|borrower|approver|reviewer|requester|reporter|worker"
    "|technician|nurse|physician|cashier|volunteer|guardian|spouse|subscriber|cardholder|interviewer|recruiter"
)
_KOREAN_ROLE = (
    "고객|회원|직원|사원|담당|환자|학생|교육생|수강생|강사|수취인|수령인|예금주|송금인"
    "|(?:받는|보낸|보내는) ?(?:분|사람)"
    "|(?:담당|구매|주문|작성|신청|대표|사용|응답|지원|참가"
    "|참석|입금|승인|결재|기안|보호|계약|예약|근로|작업|책임|수령)자"
)
NAME_HEADING = (
    rf"\b(full|first|last|given|family|middle|maiden|nick|{_ROLE}) ?name\b|\b(sur|fore)name\b|^[fl]name$"
    rf"|^login ?(id|name)$|성명|성함|({_KOREAN_ROLE}) ?(명|이름)$"
)
ROLE_HEADING = rf"\b({_ROLE}|by|(reports|assigned|bill|ship|sold) to)s?$|({_KOREAN_ROLE})$"
BARE_NAME_HEADING = r"^(name|이름)$"
ABOUT_PEOPLE = rf"\b({_ROLE})s?\b|{_KOREAN_ROLE}"
PERSON_DETAIL_HEADING = (
    r"\b(salary|hire date|job title|marital status)\b|^(age|sex|성|나이|성별|급여)$|연봉|직급|직위|입사일"
)
NAME_PARTS = {"first", "last"}
THING_HEADING = (
    r"\b(product|item|campaign|brand|company|store|shop|city|region|state|country|district|category|school|street)\b"
    r"|상품|제품|품목|캠페인|브랜드|회사|매장|지점|지역|도시|카테고리|부서|메뉴"
)
ITEM_HEADING = (
    r"^(product|item|service|course|plan)s?( (name|title|description))?$|^(상품|제품|품목|메뉴) ?(명|이름)?$|^품명$"
)
THING_DETAIL_HEADING = (
    r"\b(price|stock|sku|brand|category|population)\b"
    r"|\b(product|item|campaign|company|store|shop) (id|code|no|number|type|line|group)\b"
    r"|단가|재고|브랜드|카테고리|(상품|제품|품목|매장) ?(코드|번호)"
)
COMPANY = (
    r"(?i)[ ,](?:inc|corp|corporation|co|company|ltd|limited|llc|llp|plc|gmbh|ag|group|holdings|industries)\.?$"
    r"|\([주유]\)|㈜|[주유][식한]회사"
)

_GIVEN_NAMES = """
aaron adam ahmed alan alex alexander ali alice amanda amy ana andrea andrew angela ann anna anne anthony ashley barbara
ben benjamin betty bill bob brandon brenda brian carlos carol carolyn catherine charles charlotte chloe chris christina
christine christopher claire cynthia dan daniel dave david deborah dennis diana diane donald donna dorothy edward elena
elizabeth emily emma eric ethan eve fatima frank gary george grace greg gregory hannah hans harry heather helen henry
isabella jack jacob james jane janet jason jean jeff jeffrey jennifer jeremy jerry jessica jim joe john jonathan jose
joseph joshua juan julia julie justin karen kate katherine kathleen kelly kenneth kevin kimberly kyle larry laura
lauren liam linda lisa lucas lucy luis margaret maria marie mark martha mary matt matthew megan melissa mia michael
michelle mike mohammed muhammad nancy natalie nathan nicholas nicole noah oliver olivia omar pamela patricia patrick
paul peter priya rachel rahul raj raymond rebecca richard robert ronald ruth ryan sam samantha samuel sandra sara sarah
scott sean sharon sofia sophia sophie stephanie stephen steve steven susan thomas tim timothy tom tyler wei william yuki
abdul aisha albert alejandro alexandra alicia amit amelia ananya andre anil anita antonio arjun arthur beth bruce carl
carla carmen caroline cheryl craig danielle debra deepak denise derek diego dmitri douglas dylan eduardo ella ellen erin
eva fernando francesca francisco gabriel giulia giovanni gloria hassan hiroshi hugo ian ibrahim ingrid irene ivan
jacqueline javier jeanne jenny joan joanna jorge josh joyce judith judy kathryn katie keith kenji klaus lars leah leo
lily lori luca lucia manuel marco marcus mario marta maya mei miguel mohamed monica natasha neha neil nick nina olga
pablo paula pedro peggy philip pierre rafael ravi ricardo roberto roger rosa russell sanjay sergei shirley simon stefan
takashi tanya teresa theresa tina todd tony tracy valerie vanessa vikram vincent walter wendy yusuf zachary zoe
"""
_SURNAMES = """
adams allen anderson baker brown campbell carter chen cho choi clark davis evans garcia gonzalez harris hernandez
jackson johnson jones jung kang khan kim kumar lee lewis li liu lopez martin martinez miller mitchell moore müller
nelson nguyen park patel perez roberts robinson rodriguez sanchez sato schmidt singh smith suzuki tanaka taylor
thompson walker wang williams wilson wright yoon zhang
bailey bennett collins connor cooper cruz diaz doe edwards fischer flores gomez gupta henderson huang hughes ivanov
jenkins kowalski meyer morales morris murphy o'brien okafor ortiz petrov phillips ramirez reyes richardson rivera rogers
rossi russo santos schneider shah sharma silva stewart sullivan torres tran turner watson weber wong wu yamamoto yang
"""
_KOREAN_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진지엄채원천방공현함"
    "변염여추도소석선설마길연표명기반라왕금옥육인맹"
)
# Without 도 and 동, which end the names of places.
_KOREAN_GIVEN = (
    "가건경광규균근기길나남다대덕라래리린림만명문미민범병보복빈상서석선섭성세소솔수숙순슬승시신아안애양언"
    "엽연영예오옥완용우욱운웅원유윤율은의이익인일자재정제종주준중지진찬창채천철춘태하한해혁현형혜호홍화환"
    "효후훈휘희"
)
_WORD = r"\p{Lu}[\p{L}'’.-]*"
_FAMILY = rf"(?:남궁|황보|제갈|선우|[{_KOREAN_SURNAMES}])"
_RANK = r"(?: ?(?:고객님|님|씨|사원|주임|대리|[과차부팀실사]장|이사|대표|선임|책임|매니저))"
NAME_SHAPE = rf"{_WORD},?(?: (?:{_WORD}|van|von|de|la|der)){{1,3}}|{_FAMILY} ?[가-힣]{{2}}{_RANK}*"
# Ranges of Latin letters compile far faster than Unicode's classes.
FEW_WORDS = r"[A-Za-zÀ-ɏ'’.-]+(?:[ ,/]+[A-Za-zÀ-ɏ'’.-]+){1,3}"
_GIVEN_PAIR = f"[{_KOREAN_GIVEN}][{_KOREAN_GIVEN.replace('시', '')}]"  # 김해시 is a city.
COMMON_KOREAN_NAME = rf"[김박최]{_GIVEN_PAIR}"
KOREAN_NAME = rf"{_FAMILY} ?{_GIVEN_PAIR}{_RANK}*"
NAME_WORDS = (_GIVEN_NAMES + _SURNAMES).split()
ONLY_NAMES = set(NAME_WORDS) - {"bill", "mark", "grace", "park", "eve", "jean", "jack", "baker", "brown", "li"}
"""Without those that also start ordinary headers: Bill Date, Grace Period."""

_GIVEN, _SURNAME = (f"(?:{'|'.join(names.title().split())})" for names in (_GIVEN_NAMES, _SURNAMES))
_LAST = r"[A-ZÀ-Þ][A-Za-zÀ-ɏ'’-]*[a-zß-ɏ]"
NAMES_IN_TEXT = (
    rf"\b(?:Mr|Mrs|Ms|Miss|Prof|Dr\.)\.? ({_LAST}(?: {_LAST})?)",
    rf"\b((?i:{_GIVEN} {_SURNAME}))\b",
    rf"\b(?:by|with|to|from|for|called|contact|cc|[Aa]ttn):? ({_GIVEN} {_LAST})",
    rf"(?:^|[^가-힣])({_FAMILY}{_GIVEN_PAIR}){_RANK}(?:$|[^점앗])",
)
"""Names that a title, a common surname or the word before them gives away. Each pattern's group is the name."""

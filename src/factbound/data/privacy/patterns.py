"""What personal values and their columns' names look like, in English and Korean."""

EMAIL = r"[\wÀ-ɏ][\wÀ-ɏ.%+'-]*@[\wÀ-ɏ-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
PHONE = (
    r"\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){7,12}|\(\d{2,4}\) ?\d{3,4}[-. ]\d{4}"
    r"|0\d{1,3}[-. )]\d{3,4}[-. ]\d{4}|(?:1-)?\d{3}[-.]\d{3}[-.]\d{4}|01[016789]\d{7,8}"
)
NATIONAL = r"\d\d(?:0[1-9]|1[012])[0-3]\d-[1-8][\d*]{6}|\d{3}-\d\d-\d{4}"
CARD = r"[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}"
BY_KIND = {"email": EMAIL, "national": NATIONAL, "card": CARD, "phone": PHONE}

# Headings are matched in lower case, with single spaces between their words.
HEADINGS = {
    "email": r"\be ?mail( address)?( \d)?$|이메일( ?주소)?$|메일 ?주소|전자 ?우편",
    "national": r"\b(ssn|social security|national (id|insurance)|passport|resident registration)\b"
    r"|주민 ?(등록)? ?번호|여권 ?번호",
    "card": r"\b(card (number|no|num)|credit card|iban|bank account)$|카드 ?번호|계좌 ?번호",
    "phone": r"\b((tele|cell|mobile)?phone|tel|mobile|fax)( (number|no|num|\d))?$|\bcontact (number|no)$"
    r"|전화( ?번호)?$|연락처|(휴대|핸드)폰( ?번호)?$",
}
_ROLE = (
    "customer|client|employee|staff|member|user|patient|student|trainee|teacher|trainer|instructor|manager|owner"
    "|contact|buyer|recipient|sender|agent|rep|representative|sales ?person|person|people|author|driver|guest"
    "|applicant|candidate|passenger|doctor|assignee|supervisor|respondent|holder|donor|player"
)
_KOREAN_ROLE = (
    "고객|회원|직원|사원|담당|환자|학생|교육생|수강생|강사|수취인|수령인|예금주"
    "|(?:담당|구매|주문|작성|신청|대표|사용|응답|지원|참가)자"
)
NAME_HEADING = (
    rf"\b(full|first|last|given|family|middle|maiden|nick|{_ROLE}) ?name\b|\b(sur|fore)name\b|^[fl]name$"
    rf"|성명|성함|({_KOREAN_ROLE}) ?(명|이름)$"
)
ROLE_HEADING = rf"\b({_ROLE}|by)s?$|({_KOREAN_ROLE})$"
BARE_NAME_HEADING = r"^(name|이름)$"
ABOUT_PEOPLE = rf"\b({_ROLE})s?\b|{_KOREAN_ROLE}"
THING_HEADING = (
    r"\b(product|item|campaign|brand|company|store|shop|city|region|state|country|district|category|school|street)\b"
    r"|상품|제품|품목|캠페인|브랜드|회사|매장|지점|지역|도시|카테고리|부서|메뉴"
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
"""
_SURNAMES = """
adams allen anderson baker brown campbell carter chen cho choi clark davis evans garcia gonzalez harris hernandez
jackson johnson jones jung kang khan kim kumar lee lewis li liu lopez martin martinez miller mitchell moore müller
nelson nguyen park patel perez roberts robinson rodriguez sanchez sato schmidt singh smith suzuki tanaka taylor
thompson walker wang williams wilson wright yoon zhang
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
NAME_SHAPE = rf"{_WORD},?(?: (?:{_WORD}|van|von|de|la|der)){{1,3}}|[{_KOREAN_SURNAMES}] ?[가-힣]{{2}}"
KOREAN_NAME = rf"[{_KOREAN_SURNAMES}] ?[{_KOREAN_GIVEN}]{{2}}"
NAME_WORDS = (_GIVEN_NAMES + _SURNAMES).split()

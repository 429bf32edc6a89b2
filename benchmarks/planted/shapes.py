"""The kinds of business table. A role has several headers, the Korean one last."""

from dataclasses import dataclass

KOREAN = -1


@dataclass(frozen=True)
class Shape:
    name: str
    headers: dict[str, str]
    """For each role, its headers between bars."""
    labels: dict[str, str]
    """For each category, its English values, a bar, and its Korean values. A status lists the usual value first."""
    measure: float
    driver: float
    """The medians of the main measure and of a second one."""
    timestamps: bool = False


SALES = Shape(
    "sales",
    {
        "id": "order_id|Invoice No|OrderNumber|주문번호",
        "date": "order_date|Invoice Date|OrderedOn|주문일",
        "end": "delivery_date|Ship Date|DeliveredOn|배송완료일",
        "entity": "customer_id|Client ID|BuyerKey|고객ID",
        "unit": "store_id|Outlet|Shop|매장",
        "group": "region|Territory|SalesArea|권역",
        "segment": "category|Product Line|Department|상품군",
        "channel": "channel|Order Source|SoldVia|판매채널",
        "extra": "payment_method|Tender|PaidWith|결제수단",
        "code": "postal_code|ZIP|PostCode|우편번호",
        "quantity": "qty|Units|Quantity|수량",
        "price": "unit_price|Price|UnitPrice|단가",
        "measure": "amount|Net Sales|Revenue|매출액",
        "driver": "distance_km|Parcel Weight|BrowseMinutes|배송거리",
        "outcome": "returned|Refunded|IsCancelled|반품여부",
        "status": "order_status|Status|State|주문상태",
    },
    {
        "group": "North,South,East,West,Central,Islands|수도권,영남,호남,충청,강원,제주",
        "segment": "Grocery,Apparel,Toys,Garden,Beauty,Books|식품,의류,완구,원예,화장품,도서",
        "channel": "Web,App,Phone,Marketplace|자사몰,앱,전화,오픈마켓",
        "extra": "Card,Cash,Transfer,Voucher|카드,현금,계좌이체,상품권",
        "status": "Completed,Returned|완료,반품",
    },
    measure=60,
    driver=14,
)
TICKETS = Shape(
    "tickets",
    {
        "id": "ticket_id|Case Number|Ref|접수번호",
        "date": "created_at|Opened|ReportedAt|접수일시",
        "end": "resolved_at|Closed|SolvedAt|완료일시",
        "entity": "customer_id|Requester ID|AccountKey|회원ID",
        "unit": "agent_id|Desk|Pod|상담석",
        "group": "team|Queue|SupportGroup|담당팀",
        "segment": "topic|Issue Type|Reason|문의유형",
        "channel": "channel|Origin|ContactVia|접수경로",
        "extra": "browser|Client App|UserAgent|브라우저",
        "code": "error_code|Article No|MacroCode|오류코드",
        "measure": "handle_minutes|Handling Cost|WorkMinutes|처리비용",
        "driver": "wait_minutes|Queue Seconds|HoldSeconds|대기시간",
        "outcome": "escalated|Reopened|SlaBreached|재문의여부",
        "status": "status|Result|Resolution|처리결과",
    },
    {
        "group": "Atlas,Beacon,Comet,Delta,Ember,Falcon|일반상담,기술지원,기업고객,해지방어,품질,야간",
        "segment": "Billing,Login,Shipping,Bug,Upgrade,Privacy|결제,로그인,배송,오류,요금제,보안",
        "channel": "Email,Chat,Phone,Portal|메일,채팅,전화,게시판",
        "extra": "Chrome,Safari,Firefox,Edge|크롬,사파리,웨일,엣지",
        "status": "Solved,Escalated|해결,이관",
    },
    measure=35,
    driver=9,
    timestamps=True,
)
HR = Shape(
    "hr",
    {
        "id": "employee_id|Staff No|EmpID|사번",
        "date": "hire_date|Start Date|JoinedOn|입사일",
        "end": "onboarded_date|Induction Completed|CertifiedOn|교육수료일",
        "unit": "office_id|Branch|WorkSite|사업장",
        "group": "division|Business Unit|Department|본부",
        "segment": "job_family|Role|Function|직군",
        "channel": "hiring_source|Recruited Via|Source|채용경로",
        "extra": "shirt_size|Uniform Size|KitSize|근무복",
        "code": "cost_center|Payroll Code|HomeZip|코스트센터코드",
        "measure": "salary|Annual Pay|TotalComp|연봉",
        "driver": "training_hours|Commute Km|OvertimeHours|교육시간",
        "outcome": "attrition|Left Company|Resigned|퇴사여부",
        "status": "employment_status|Status|Standing|재직상태",
    },
    {
        "group": "Retail,Wholesale,Digital,Logistics,Corporate,Labs|소매,도매,디지털,물류,경영지원,연구소",
        "segment": "Engineer,Analyst,Sales,Support,Designer,Operator|개발,기획,영업,지원,디자인,생산",
        "channel": "Referral,Agency,Campus,Job board|추천,헤드헌터,공채,채용사이트",
        "extra": "S,M,L,XL|소형,중형,대형,특대형",
        "status": "Active,Terminated|재직,퇴사",
    },
    measure=52_000,
    driver=22,
)
FINANCE = Shape(
    "finance",
    {
        "id": "invoice_id|Voucher No|DocNumber|전표번호",
        "date": "invoice_date|Posting Date|IssuedOn|발행일",
        "end": "paid_date|Clearing Date|SettledOn|지급일",
        "entity": "customer_id|Vendor ID|CounterpartyKey|거래처ID",
        "unit": "branch_id|Office|Subsidiary|지점",
        "group": "business_unit|Division|Segment|사업부",
        "segment": "expense_type|Account|SpendCategory|계정과목",
        "channel": "payment_method|Paid By|Instrument|지급방법",
        "extra": "entry_system|Keyed In|Origin|입력방식",
        "code": "gl_code|Account No|LedgerCode|계정코드",
        "measure": "amount|Invoice Value|GrossTotal|금액",
        "driver": "review_minutes|Labour Hours|EffortHours|검토시간",
        "outcome": "disputed|Written Off|IsFlagged|이의제기여부",
        "status": "audit_status|Review Result|Approval|승인상태",
    },
    {
        "group": "Energy,Marine,Health,Rail,Media,Foods|에너지,해운,의료,철도,미디어,식품",
        "segment": "Travel,Software,Rent,Freight,Legal,Supplies|여비,소프트웨어,임차료,운반비,수수료,소모품",
        "channel": "Wire,Cheque,Card,Direct debit|송금,어음,법인카드,자동이체",
        "extra": "Manual,Scan,Portal,Import|수기,스캔,포털,일괄",
        "status": "Approved,Rejected|승인,반려",
    },
    measure=1_800,
    driver=12,
)
SENSOR = Shape(
    "sensor",
    {
        "id": "reading_id|Sample No|Seq|측정번호",
        "date": "measured_at|Timestamp|SampledAt|측정일시",
        "end": "reviewed_at|Checked At|VerifiedAt|확인일시",
        "unit": "device_id|Machine|Probe|설비",
        "group": "plant|Site|Facility|공장",
        "segment": "model|Equipment Type|Kind|설비유형",
        "channel": "link|Network|Uplink|통신방식",
        "extra": "housing|Casing Colour|Finish|외함색상",
        "code": "firmware_code|Lot No|ConfigCode|펌웨어코드",
        "measure": "energy_kwh|Vibration|FlowVolume|전력사용량",
        "driver": "run_hours|Load Kg|CycleSeconds|가동시간",
        "outcome": "fault|Alarm|IsDefective|고장여부",
        "status": "check_result|Status|Verdict|판정",
    },
    {
        "group": "Leeds,Porto,Graz,Lyon,Turku,Ghent|울산,창원,구미,여수,평택,군산",
        "segment": "Pump,Fan,Press,Mixer,Chiller,Boiler|펌프,송풍기,프레스,교반기,냉동기,보일러",
        "channel": "Wired,Wifi,Cellular,Radio|유선,와이파이,이동통신,무전",
        "extra": "Grey,White,Black,Blue|회색,흰색,검정,파랑",
        "status": "Pass,Fail|정상,불량",
    },
    measure=240,
    driver=16,
    timestamps=True,
)
SHAPES = (SALES, TICKETS, HR, FINANCE, SENSOR)

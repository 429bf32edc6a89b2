// The errors that people commonly meet, in Korean. Each key is how the server's English message starts.
export default {
  // Files
  "{file} is empty. Check": "{file} 파일이 비어 있습니다. 내보내기가 끝까지 되었는지 확인하세요.",
  "{file} mixes encodings": "{file} 파일은 인코딩이 섞여 있거나 텍스트가 아닙니다. UTF-8로 다시 저장하세요.",
  "{file} is not text in a known encoding": "{file} 파일의 인코딩을 알 수 없습니다. UTF-8로 다시 저장하세요.",
  "{file} is damaged, has a password":
    "{file} 파일이 손상되었거나 암호가 걸려 있거나 엑셀 파일이 아닙니다. 파일을 열어 암호 없이 다시 저장하세요.",
  "{file} is a web page or XML": "{file} 파일은 이름만 엑셀인 웹 문서입니다. 엑셀에서 열어 .xlsx로 저장하세요.",
  "{file} is damaged or is not a Parquet": "{file} 파일이 손상되었거나 Parquet 형식이 아닙니다. 다시 내보내세요.",
  "{file} is damaged, cut short": "{file} 파일이 손상되었거나 암호가 걸려 있습니다. 압축을 풀어서 올리세요.",
  "{file} is cut short or is not valid JSON": "{file} 파일이 잘렸거나 올바른 JSON이 아닙니다. 다시 내보내세요.",
  "{file} has over {most} columns": "{file} 파일의 열이 {most}개를 넘습니다. 분석에 필요한 열만 남기세요.",
  "The folder {folder} holds no data file ({kinds})": "읽을 수 있는 파일이 없습니다. 다음 형식으로 올리세요: {kinds}",
  "Row {row} of {file} is empty": "{file} 파일의 {row}행이 비어 있습니다. --header-row에 열 이름이 있는 행을 지정하세요.",
  "Row {row} of {file} has {found} fields where the header has {expected}.":
    "{file} 파일의 {row}행은 {found}칸인데 머리글은 {expected}칸입니다. 구분자가 든 값을 따옴표로 감싸거나, " +
    "--extra-fields keep 항목을 선택하세요.",
  "That cannot be a file's name here": "이 파일 이름은 쓸 수 없습니다. 매출.csv처럼 단순한 이름으로 바꾸세요.",
  "A data set holds up to {most} files": "파일은 {most}개까지 올릴 수 있습니다. 일부를 합쳐 주세요.",
  "The data set is empty": "올린 파일이 없습니다. 파일을 추가하세요.",
  "That is larger than this server takes": "서버가 받을 수 있는 크기를 넘었습니다. 더 작게 나누어 보내세요.",

  // Runs
  "There is no such run or data set": "해당 기록이나 데이터가 없습니다. 삭제되었을 수 있습니다.",
  "The run is still working": "아직 작업 중입니다. 취소한 뒤에 삭제하세요.",
  "This report is being refreshed": "이 보고서를 갱신하는 중입니다. 끝난 뒤에 삭제하세요.",
  "A run reads this data": "이 데이터로 만든 보고서가 있습니다. 그 기록을 삭제하면 데이터도 함께 삭제됩니다.",
  "That cannot be done while the run is": "작업 상태가 바뀌어 지금은 할 수 없습니다. 페이지를 새로 고치세요.",
  "The run has no finished report": "완성된 보고서가 없습니다. 페이지를 새로 고치세요.",
  "The report has changed since": "편집하는 동안 보고서가 바뀌었습니다. 고친 내용을 복사해 두고 페이지를 새로 고치세요.",
  "Step {step} needs a task": "{step}단계의 내용이 비어 있습니다. 내용을 적거나 그 단계를 삭제하세요.",
  "The new data lacks the table {names}, which": "새 데이터에 보고서가 쓰는 표({names})가 없습니다. 그 파일을 추가하세요.",
  "The new data lacks the column {names}, which": "새 데이터에 보고서가 쓰는 열({names})이 없습니다. 그 열을 추가하세요.",
  "The run reached its cap of {limit}; raise {option} if":
    "한도({limit})에 이르러 멈췄습니다. 이어서 실행하거나, 서버의 {option} 값을 높이세요.",
  "The run's process ended unexpectedly": "작업이 예기치 않게 멈췄습니다. 이어서 실행해 보세요.",
  "This run's job.json is damaged": "이 기록의 job.json 파일이 손상되었습니다. 파일을 복구하거나 기록을 삭제하세요.",
  "The server's disk is full": "서버의 디스크가 가득 찼습니다. 기록을 삭제하거나 공간을 확보한 뒤 다시 시도하세요.",

  // Models
  "The provider is limiting requests": "모델 제공자가 요청을 제한하고 있습니다. 잠시 뒤에 다시 시도하세요.",
  "The provider is failing": "모델 제공자에 장애가 있거나 요청이 몰려 있습니다. 잠시 뒤에 다시 시도하세요.",
  "The provider cannot be reached": "모델 제공자에 연결할 수 없습니다. 주소와 실행 상태를 확인하세요.",
  "The provider refused the credentials": "모델 제공자가 인증을 거부했습니다. 서버에 설정한 키를 확인하세요.",
  "The provider account is out of credit": "모델 제공자 계정의 잔액이 부족합니다. 충전한 뒤 다시 시도하세요.",

  // Queries
  'There is no table "{table}".': "“{table}” 표가 없습니다. 표 이름을 확인하세요.",
  "Only a SELECT is allowed": "데이터는 읽기 전용이므로 SELECT 문만 쓸 수 있습니다.",
  "Send exactly one SELECT": "SELECT 문을 하나만 입력하세요.",
  "The query ran over {seconds} seconds": "쿼리가 {seconds}초 안에 끝나지 않았습니다. 조인을 확인하거나 범위를 줄이세요.",
  "The query ran out of memory": "쿼리에 필요한 메모리가 부족합니다. 조인을 확인하거나 먼저 집계하세요.",
};

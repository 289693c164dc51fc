/**
 * Chinese words of software and everyday requests, with the English that tool authors use for them. An entry is
 * `words=translations`, each side separated by commas. `_` joins a phrase. A word with no translation is grammar.
 */
export const GLOSSARY = `
的,了,吗,呢,吧,把,被,请,我,你,他,它,们,和,与,或,及,在,是,从,到,给,对,为,个,这,那,些,里,中,上,下,用,并,将,有,要,想,能,都=
一个,一下,一些,一条,一张,一份,帮我,帮忙,请问,我们,我的,这个,那个,这些,可以,需要,如何,怎么,什么,哪些,某个,进行,通过,根据,用于,以及,然后,里面,指定,使用,支持=
创建,新建,建立,建=create,new 新增,添加,增加,加上,加=add,create 插入=insert,add 追加=append,add 新=new
生成,制作=generate,create 画,绘制,绘图=generate,draw,chart 构建,编译=build,compile 初始化=initialize 注册=register
删除,删掉,删,移除,去掉=delete,remove,drop 清空,清除,清理=clear,delete,clean 销毁=destroy,drop 丢弃=discard,drop
更新=update 修改,更改,改,变更,改动=update,edit,modify,change 编辑=edit,update 替换=replace,edit 修复=fix 调整=adjust,resize
获取,取得,得到,拿到,获得=get,fetch,retrieve 读取,读,阅读=read,get 查看,看看,看,显示,展示=get,list,view,show 返回=return,back
列出,列举,罗列,列表,清单=list 所有,全部=all,list 搜索,搜,搜寻,检索=search,find 查找,寻找,找,找到,找出=find,search
查询,查=query,search,find,get 写入,写,编写=write 保存,存储,储存,存=save,store,write 记录=record,log,document
发送,发,发出=send,post 发布,发表=publish,post,release 提交=commit,submit 推送=push 拉取=pull,fetch 回复,答复,回答=reply,answer
转发=forward 分享,共享=share 接收=receive 通知=notification,notify 提醒=reminder,alert 订阅=subscribe 关注=follow
移动,挪=move 重命名,改名=rename,move 复制,拷贝=copy,duplicate 粘贴=paste 剪贴板=clipboard 克隆=clone 复刻,分叉,派生=fork
运行,执行,跑=run,execute,evaluate 调用=call,invoke 启动,开始=start,launch 停止,终止,结束=stop,kill,end 取消=cancel 暂停=pause
打开=open,navigate 关闭,关掉=close 退出=exit,quit 重启=restart 刷新,重新加载=refresh,reload 等待,等到=wait 重试=retry 继续=continue,resume
检查,校验,验证=check,validate,verify 测试=test 调试=debug 转换,转成,转为,转化=convert 翻译=translate 格式=format 解析=parse,resolve
计算,算=calculate,compute 统计=count,statistics 计数,数量,个数,多少,总数=count,number 求和,相加,总和,之和,加法=sum,add 平均=average,mean
最大=maximum 最小=minimum 聚合,汇总=aggregate 分组=group 总结,摘要,概要=summary,summarize 分析=analyze,analysis 预测=predict,forecast
比较,对比=compare 差异,区别=diff,difference 排序=sort 排名,排行,排行榜,榜单,榜=ranking,rank,top 过滤,筛选=filter 匹配=match,pattern
合并=merge 拆分,分割=split 上传=upload 下载=download 导出=export 导入=import 提取,抽取=extract 抓取,采集=scrape,fetch,crawl 爬取,爬虫,爬=crawl,scrape
连接=connect,connection 断开=disconnect 登录,登陆=login 认证,鉴权=authenticate 授权=authorize 启用,开启=enable 禁用,停用=disable 切换=switch,select,toggle
设置,设定=set,settings 配置=configuration,config 安装=install 卸载=uninstall 部署=deploy 撤销,回滚=undo,revert,rollback 恢复,还原=restore
备份=backup 同步=sync 迁移=migrate 归档=archive 压缩=compress,zip,gzip 解压=decompress,unzip 加密=encrypt 解密=decrypt 编码=encode 解码=decode
批准,审批=approve 审查,审核,评审,审阅=review 审计=audit 拒绝=reject 确认=confirm 接受=accept 分配,指派=assign 邀请=invite 标记=mark,tag
监控,监视,监听=monitor,watch 跟踪,追踪=trace,track 录制=record 模拟,仿真=emulate,simulate 选择,选中,选=select,choose 推荐,建议=recommend,suggest
处理=handle,process 管理=manage 打印=print 扫描=scan 识别=recognize,detect 检测=detect 预览=preview 播放=play 优化=optimize 解释=explain
文件=file 文件夹,目录=directory,folder 路径=path 树,树形,树状=tree 结构=structure,schema 递归=recursive 内容=content 文本,文字=text
元数据=metadata 信息=information,info 详情,详细,细节=details 属性=property,attribute 大小,尺寸=size 权限=permission 允许=allowed 名称,名字=name
文档=document,documentation,docs 图片,图像,照片=image,picture,photo 图标=icon 视频=video 音频,声音=audio 语音=speech,voice 音乐,歌曲=music,song 媒体=media
截图,截屏,屏幕截图,截个图=screenshot 快照=snapshot 屏幕=screen 表格=table,spreadsheet 工作表,电子表格=spreadsheet,sheet,excel 单元格=cell 公式=formula
幻灯片,演示文稿=slide,presentation 段落=paragraph 标题=title,heading 字体=font 颜色=color 样式=style 模板=template 主题=theme,topic 附件=attachment
笔记=note 块,区块=block 报告,报表=report 字幕=subtitle,transcript 二维码=qr_code 编号,标识=id 版本=version 类型=type 分类,类别=category
仓库,代码库,代码仓库,存储库=repository,repo 拉取请求,合并请求=pull_request,pr 问题=issue,question,problem 议题,工单=issue,ticket 缺陷=bug,issue
分支=branch 历史=history 评论,留言,批注=comment 注释=comment,annotation 标签=label,tag 里程碑=milestone 代码,源码=code 函数=function 方法=method
脚本=script 库=library 包,软件包=package 依赖=dependency 框架=framework 组件=component 模块=module 插件=plugin,extension 扩展=extension 项目=project
工作流=workflow 流水线,管道=pipeline 状态=status,state 进度=progress 错误,报错,异常=error,exception 警告=warning 日志=log 控制台=console 输出=output
终端=terminal,shell 命令=command 进程=process 线程=thread 任务=task,job 待办=todo 目标=goal,target 计划=plan 后台=background 环境=environment 变量=variable
参数=parameter 密钥=key,secret 密码=password 令牌=token 容器=container 镜像=image 集群=cluster 服务器=server 服务=service 系统=system 应用=application,app
工具=tool 资源=resource 代理=agent,proxy 智能体=agent 子代理=subagent 模型=model 提示词=prompt 技能=skill 规则=rule 示例,例子=example 安全=security 漏洞=vulnerability
数据库=database 数据=data 数据源=data_source 表,数据表=table 集合=collection 行=row,line 列=column 字段=field 模式=schema,mode,pattern 索引=index
条目=entry,item 事务=transaction 缓存=cache 执行计划,查询计划=explain,plan 指标=metrics 性能=performance 速度=speed 慢=slow 内存=memory,heap 堆=heap 泄漏=leak
记忆,记住=memory,remember 知识=knowledge 图谱=graph 实体=entity 节点=node 关系,关联=relation,relationship 观察=observation 向量=vector 磁盘=disk
浏览器=browser 浏览=browse 页面,页=page 网页=page,webpage,web 标签页,选项卡=tab,page 网站,站点=website,site 网络=network,web 互联网,网上,联网,上网,在线=web,online
网址=url 链接=link,url 地址=address,url 域名=domain 导航,跳转,前往=navigate 访问=visit,navigate,access 后退,上一页=back 前进,下一页=forward,next
点击,单击,点=click 双击=double_click 按钮=button,click 悬停=hover 鼠标=mouse,hover 输入,键入=type,input,fill 填写,填充,填=fill 按下,按键=press,key 键盘=keyboard,key
表单=form 输入框=input,field 下拉,下拉框,下拉菜单=dropdown,select 选项=option 菜单=menu 拖拽,拖动,拖放=drag 滚动=scroll 弹窗,对话框,弹框=dialog,popup
窗口=window 视口=viewport 元素=element 无障碍,可访问性=accessibility 请求=request 响应=response 接口=api,interface 会话=session,conversation 设备=device 手机=mobile,phone
消息=message 聊天=chat 短信=sms 邮件,电子邮件,邮箱=email,mail 频道=channel 群,群组,群聊=group,channel 话题,讨论=thread,topic,discussion 帖子=post,thread
表情=emoji,reaction 回应,反应=reaction 点赞=like,reaction 用户=user 成员=member,user 账号,账户,帐号=account 资料,个人资料=profile 团队=team 组织=organization
工作区,工作空间=workspace 联系人=contact 客户=customer 作者=author 机器人=bot 员工=employee 角色=role,character 电话=phone
日历,日程=calendar,schedule 事件,活动=event 会议=meeting 时间=time 日期=date 时区=timezone 今天,今日=today 明天=tomorrow 昨天=yesterday 时间戳=timestamp
当前,现在,目前=current 最新=latest 最近=recent 实时=realtime,live 每日,每天=daily 每周=weekly 年=year 月=month 小时=hour 分钟=minute 定时=schedule,timer 农历=lunar
图表=chart 图=chart,diagram,graph 可视化=visualize,chart 折线,折线图,曲线=line_chart,line 柱状,柱状图,柱形图=column_chart,bar_chart 条形,条形图=bar_chart,bar
饼图,饼状图=pie_chart,pie 散点,散点图=scatter 面积=area 雷达=radar 直方图=histogram 漏斗=funnel 箱线图,箱形图=boxplot 热力图=heatmap 词云=word_cloud 桑基=sankey
瀑布=waterfall 韦恩,维恩=venn 甘特=gantt 鱼骨=fishbone 小提琴=violin 矩形树图=treemap 流程=flow,process 流程图=flow_diagram,flowchart 思维导图,脑图=mind_map,mindmap
架构=architecture,organization 趋势,走势=trend 占比,比例,百分比=proportion,percentage,ratio 分布=distribution 坐标轴=axis 仪表盘=dashboard
地图=map 位置,地点=location,place 坐标,经纬度=coordinates 经度=longitude 纬度=latitude 路线,线路=route,directions 附近,周边=nearby 距离=distance 城市=city 国家=country 地区,区域=region,district
天气=weather 预报=forecast 温度,气温=temperature 空气质量=air_quality 航班,机票=flight 火车,列车,高铁=train 车票,票,余票=ticket 车站=station 酒店=hotel 餐厅,饭店=restaurant
菜谱,食谱=recipe 菜,菜品=dish 食物,美食=food 食材=ingredient 汽车,车辆=car,vehicle 驾车=driving 步行=walking 公交=transit,bus 旅行,旅游=travel,trip 预订,预约=book,reserve
新闻,资讯=news 热门,热点,热搜,热榜=trending,hot,popular 文章=article 论文=paper 研究,调研=research 学术=academic 引用=citation,reference 百科=encyclopedia,wiki 书,图书,书籍=book
电影=movie 游戏=game 比赛=match,game 体育=sports 科技,技术=technology 博客=blog 社区=community 评分=rating,score 关键词,关键字=keyword 结果=result 来源=source
价格,价钱=price 费用,成本=cost 股票=stock 股价,行情=stock,price,quote 基金=fund 市场=market 金融,财经,财务=finance,financial 汇率=exchange_rate 货币=currency 加密货币=crypto
交易=trade,transaction 支付,付款=pay,payment 退款=refund 订单=order 购买,买=buy,purchase 发票,账单=invoice,bill 余额=balance 利率,利息=interest 贷款=loan 税=tax
公司,企业=company 商品,产品=product 库存=inventory 销售=sales 收入=revenue,income 健康=health 医疗=medical 语言=language 中文=chinese 英文,英语=english
随机=random 概率=probability 数字=number 单位=unit 批量=batch,bulk,many 多个,多条=multiple,many 单个=single 本地=local 远程=remote 公开=public 私有=private 默认=default
微博=weibo 知乎=zhihu 抖音=douyin 微信=wechat 哔哩哔哩=bilibili 豆瓣=douban 百度=baidu 谷歌=google 飞书=feishu,lark 钉钉=dingtalk 小红书=xiaohongshu
`

/** The traditional forms of the glossary's commonest characters, each followed by its simplified form. */
export const TRADITIONAL = `
創创刪删除除獲获讀读尋寻檢检詢询寫写儲储記记錄录發发佈布覆复復复複复轉转動动運运執执調调啟启開开關关閉闭結结測测試试換换譯译計计
數数總总較较併并傳传載载導导連连設设裝装銷销備备壓压縮缩審审監监選选擇择處处夾夹徑径樹树構构內内資资訊讯詳详權权稱称檔档圖图視视
頻频標标題题倉仓庫库碼码請请問问歷历評评論论籤签簽签腳脚項项務务狀状態态錯错誤误誌志終终進进環环變变據据憶忆識识實实體体節节瀏浏
覽览頁页網网絡络鏈链點点擊击鈕钮輸输鍵键單单滾滚對对話话郵邮戶户員员團团隊队曆历會会議议時时間间當当線线餅饼氣气預预報报車车聞闻
價价訂订個个這这們们幫帮嗎吗與与從从為为給给編编輯辑製制繪绘畫画顯显統统佇伫類类組组應应係系譜谱訪访
`
